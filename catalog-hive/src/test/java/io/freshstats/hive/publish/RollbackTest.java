package io.freshstats.hive.publish;

import static io.freshstats.Failures.assertFails;
import static io.freshstats.hive.publish.Site.FLAG;
import static io.freshstats.hive.publish.Site.T;
import static io.freshstats.hive.publish.Site.describe;
import static io.freshstats.hive.publish.Site.longs;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.history.Removal;
import io.freshstats.history.Rollback;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.publish.Engine;
import io.freshstats.publish.ImpalaState;
import io.freshstats.publish.PublishOptions;
import io.freshstats.refresh.AnalysedSet;
import io.freshstats.store.History;
import io.freshstats.testbed.MetastoreServer.Version;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Going back, and taking statistics away. */
class RollbackTest {
    private static final String CHUNK = "impala_intermediate_stats_chunk0";
    private static final String SPARK_ROWS = "spark.sql.statistics.numRows";

    @TempDir
    Path folder;

    private static Rollback.Restored rollBack(Site site, OptionalLong id) {
        return site.leased((lease, table) -> new Rollback(site.store).restore(lease, table, id));
    }

    private static boolean release(Site site) {
        return site.leased(
                (lease, table) -> site.catalog.load(site.name).statistics().release(lease));
    }

    @ParameterizedTest
    @EnumSource
    void anyEarlierFiguresComeBackAndTheTableIsHeldUntilReleased(Version version) {
        try (Site site = new Site(version, folder, Engine.SPARK).withTable("p=a", "p=b")) {
            site.plant("impala", "", "id", longs(0, 4, 0, 3));
            site.plant("hive", "p=a", "id", longs(0, 2, 0, 1));
            site.put("", Map.of("numRows", "4"));
            site.put("p=a", Map.of("numRows", "2", CHUNK, "FgIA", FLAG, Site.ALL_ACCURATE));
            site.refresh();
            site.load("p=a", 0, 30);
            site.refresh();

            assertThat(rollBack(site, OptionalLong.empty()).entry().id()).isEqualTo(1);
            assertThat(site.parameters("")).containsEntry("numRows", "20").containsEntry(SPARK_ROWS, "20");
            assertThat(site.warehouse.rows(T, "p=a")).isEqualTo(10);
            assertThat(describe(site.hive("p=a", "id"))).isEqualTo("ndv 10, nulls 0, 0..9");
            assertFails(Kind.HELD, site::refresh)
                    .withMessageContaining("freshstats rollback " + site.name + " --release");

            rollBack(site, OptionalLong.of(History.BEFORE_FRESHSTATS));
            assertThat(site.parameters("")).containsEntry("numRows", "4").doesNotContainKeys(SPARK_ROWS, FLAG);
            assertThat(site.parameters("p=a")).containsEntry("numRows", "2").doesNotContainKeys(CHUNK, FLAG);
            assertThat(site.parameters("p=b")).doesNotContainKey("numRows");
            assertThat(describe(site.impala("id"))).isEqualTo("ndv 4, nulls 0, 0..3");
            assertThat(describe(site.hive("p=a", "id"))).isEqualTo("ndv 2, nulls 0, 0..1");
            assertThat(List.of(site.impala("k"), site.hive("p=a", "k"), site.hive("p=b", "id")))
                    .containsOnly(Optional.empty());

            rollBack(site, OptionalLong.of(2));
            assertThat(site.warehouse.rows(T, "p=a")).isEqualTo(30);
            rollBack(site, OptionalLong.of(1));

            assertThat(release(site)).isTrue();
            site.refresh(site.request().withPartitions(Set.of("p=b")));
            assertThat(site.warehouse.rows(T, "p=a")).isEqualTo(30);
            assertThat(site.warehouse.rows(T)).isEqualTo(40);
            assertThat(site.history().stream().map(History.Entry::trigger))
                    .containsExactly(
                            "test",
                            "rollback to 1",
                            "rollback to 2",
                            "rollback to 0",
                            "rollback to 1",
                            "test",
                            "test",
                            "before freshstats");
        }
    }

    @Test
    void oldEntriesGoButTheFiguresFromBeforeFreshstatsStay() {
        try (Site site = new Site(Version.HMS3, folder).withTable("p=a")) {
            site.options = new PublishOptions(Set.of(), Duration.ZERO, Optional.empty(), false);
            site.put("p=a", Map.of("numRows", "2"));
            for (int rows = 11; rows <= 13; rows++) {
                site.load("p=a", 0, rows);
                site.refresh();
            }

            assertThat(site.history().stream().map(History.Entry::id)).containsExactly(3L, 0L);
            assertFails(Kind.NOT_FOUND, () -> rollBack(site, OptionalLong.of(2)))
                    .withMessageContaining("has no publication 2");
            assertThat(site.loaded().statistics().isHeld()).isFalse();
            rollBack(site, OptionalLong.of(0));
            assertThat(site.warehouse.rows(T, "p=a")).isEqualTo(2);
        }
    }

    @Test
    void aTableCreatedAgainIsNotHeldAndHasNoHistory() {
        try (Site site = new Site(Version.HMS3, folder).withTable()) {
            site.refresh();
            rollBack(site, OptionalLong.of(1));
            site.warehouse.dropTable(T);
            site.warehouse.createTable(T, "id int, k int", "");

            assertThat(site.loaded().statistics().isHeld()).isFalse();
            assertThat(site.loaded().statistics().ownsHistory()).isFalse();
            assertFails(Kind.NOT_FOUND, () -> rollBack(site, OptionalLong.of(1)))
                    .withMessageContaining("nothing to roll back");
            site.refresh();
            assertThat(site.warehouse.rows(T)).isEqualTo(10);
        }
    }

    @ParameterizedTest
    @EnumSource
    void dropRemovesOursAndDropStatsRemovesAll(Version version) {
        try (Site site = new Site(version, folder, Engine.HIVE, Engine.SPARK).withTable("p=a")) {
            site.plant("impala", "", "k", longs(1, 4, 0, 3));
            site.put("", Map.of("numRows", "7"));
            site.put("p=a", Map.of(CHUNK, "FgIA"));
            Removal removal = new Removal(site.store);
            assertThat(site.leased((lease, table) -> removal.dropOurs(lease, table, "drop"))
                            .wroteAnything())
                    .isFalse();
            site.refresh(site.request().withColumns(List.of("id")));

            site.leased((lease, table) -> removal.dropOurs(lease, table, "drop"));

            assertThat(site.parameters(""))
                    .doesNotContainKeys("numRows", "totalSize", SPARK_ROWS, FLAG, "freshstats.publication");
            assertThat(site.parameters("p=a")).containsKey(CHUNK).doesNotContainKeys("numRows", FLAG);
            assertThat(List.of(site.impala("id"), site.hive("", "id"), site.hive("p=a", "id")))
                    .containsOnly(Optional.empty());
            assertThat(site.impala("k")).isPresent();
            assertThat(site.refresh().scanned().files()).isEqualTo(1);

            site.leased((lease, table) -> removal.dropStats(lease, table, "sql"));

            assertThat(List.of(site.impala("k"), site.hive("p=a", "id"), site.hive("p=a", "k")))
                    .containsOnly(Optional.empty());
            assertThat(site.parameters("p=a")).doesNotContainKeys("numRows", CHUNK, FLAG);
            rollBack(site, OptionalLong.empty());
            assertThat(describe(site.hive("p=a", "k"))).isEqualTo("ndv 1, nulls 9, 1..1");
        }
    }

    @ParameterizedTest
    @EnumSource
    void allOfATablesColumnsGoInOneCallForEachEngine(Version version) {
        try (Site site = new Site(version, folder, Engine.HIVE).withTable()) {
            site.refresh();
            site.proxy.passAll();

            site.leased((lease, table) -> new Removal(site.store).dropOurs(lease, table, "drop"));

            assertThat(site.proxy.writes())
                    .filteredOn("delete_table_column_statistics"::equals)
                    .hasSize(version == Version.HMS4 ? 2 : 1);
            assertThat(List.of(site.impala("id"), site.impala("k"), site.hive("", "id"), site.hive("", "k")))
                    .containsOnly(Optional.empty());
        }
    }

    /** A row that is already true is not written back, so the second case shows a delete that reaches too far. */
    @ParameterizedTest
    @CsvSource({"4, 3, 'ndv 4, nulls 0, 0..3'", "10, 9, 'ndv 10, nulls 0, 0..9'"})
    void takingOneEnginesColumnsAwayLeavesTheOthers(long ndv, long max, String expected) {
        try (Site site = new Site(Version.HMS4, folder).withTable()) {
            site.plant("hive", "", "id", longs(0, ndv, 0, max));
            site.refresh();

            rollBack(site, OptionalLong.of(History.BEFORE_FRESHSTATS));

            assertThat(List.of(site.impala("id"), site.impala("k"))).containsOnly(Optional.empty());
            assertThat(describe(site.hive("", "id"))).isEqualTo(expected);
        }
    }

    @Test
    void theRowOfANestedColumnOutlivesADrop() {
        try (Site site = new Site(Version.HMS3, folder)) {
            site.warehouse.createTable(T, "id int, k int, tags array<int>", "");
            site.write("", "SELECT 1::INT id, 2::INT k, [3::INT] tags");
            site.plant("impala", "", "tags", longs(1, 0, 0, 0));
            site.refresh();

            site.leased((lease, table) -> new Removal(site.store).dropOurs(lease, table, "drop"));

            assertThat(List.of(site.impala("id"), site.impala("k"))).containsOnly(Optional.empty());
            assertThat(site.impala("tags")).isPresent();
        }
    }

    @Test
    void aDroppedColumnLosesEveryFormAndDoesNotComeBack() {
        try (Site site = new Site(Version.HMS4, folder, Engine.HIVE, Engine.SPARK).withTable("p=a")) {
            site.refresh();

            site.leased((lease, table) -> {
                AnalysedSet.remove(site.store, lease, table, List.of("K"));
                return new Removal(site.store).dropColumns(lease, table, List.of("K"), "drop");
            });

            site.assertRefreshWritesNothing();
            assertThat(List.of(site.impala("k"), site.hive("", "k"), site.hive("p=a", "k")))
                    .containsOnly(Optional.empty());
            assertThat(site.parameters(""))
                    .containsKey("spark.sql.statistics.colStats.id.version")
                    .doesNotContainKey("spark.sql.statistics.colStats.k.version");
            assertThat(site.hive("p=a", "id")).isPresent();
        }
    }

    @Test
    void impalasStateIsRemovedOnRequestAndItsSizeReported() {
        try (Site site = new Site(Version.HMS3, folder).withTable("p=a", "p=b", "p=c")) {
            site.refresh();
            site.put("p=a", Map.of(CHUNK, "x".repeat(68)));
            site.put("p=b", Map.of(CHUNK, "x".repeat(168)));
            Removal removal = new Removal(site.store);

            ImpalaState.Freed named =
                    site.leased((lease, table) -> removal.dropIncremental(lease, table, List.of("p=a")));
            ImpalaState.Freed rest = site.leased(removal::dropImpalaState);

            assertThat(named).isEqualTo(new ImpalaState.Freed(1, 100));
            assertThat(rest).isEqualTo(new ImpalaState.Freed(1, 200));
            assertThat(site.parameters("p=b")).containsEntry("numRows", "10").doesNotContainKey(CHUNK);
            assertThat(site.refresh().scanned().files()).isEqualTo(1);
        }
    }
}
