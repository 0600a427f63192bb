package io.freshstats.hive.publish;

import static io.freshstats.Failures.assertFails;
import static io.freshstats.hive.publish.Site.T;
import static io.freshstats.hive.publish.Site.describe;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.audit.AuditReport;
import io.freshstats.audit.Finding;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import io.freshstats.model.TablePattern;
import io.freshstats.publish.Engine;
import io.freshstats.testbed.MetastoreServer.Version;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** That figures reach each engine, and that an audit says so where they do not. */
class EngineCoverageTest {
    @TempDir
    Path folder;

    private static List<String> findings(Site site) {
        return site.auditor().audit(List.of(site.name), List.of()).findings().stream()
                .map(Finding::message)
                .toList();
    }

    @Test
    void aTableThatOnlySparkCanReadGetsSparksFormByDefaultAndPassesTheAudit() {
        try (Site site = new Site(Version.HMS3, folder)) {
            site.warehouse.createTable(
                    T,
                    "col array<string>",
                    "",
                    table -> table.getParameters()
                            .putAll(
                                    Map.of(
                                            "spark.sql.sources.provider",
                                            "parquet",
                                            "spark.sql.sources.schema",
                                            "{\"type\":\"struct\",\"fields\":[{\"name\":\"seen\",\"type\":\"timestamp_ntz\",\"nullable\":true}]}")));
            site.write("", "SELECT TIMESTAMP '2026-10-02 06:00:00' seen");

            site.refresh();

            assertThat(site.parameters("")).containsEntry("spark.sql.statistics.colStats.seen.distinctCount", "1");
            assertThat(findings(site)).isEmpty();
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAuditFindsTheFormsOfEnginesThatWereNamedLater(Version version) {
        try (Site site = new Site(version, folder).withTable("p=a")) {
            site.refresh();
            assertThat(findings(site)).isEmpty();

            site.options = Site.serving(Engine.SPARK, Engine.TRINO);

            assertThat(findings(site))
                    .containsExactlyInAnyOrder(
                            "There are no column statistics for Hive and Trino.",
                            "Spark's statistics are missing from the table's properties.");
            site.refresh();
            assertThat(findings(site)).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "p=a"})
    void bothOfImpalasClientsAreServedOnHive4(String partition) {
        try (Site site = new Site(Version.HMS4, folder)) {
            site.warehouse.createTable(T, "price decimal(9,2), seen timestamp", partition.isEmpty() ? "" : "p string");
            if (!partition.isEmpty()) {
                site.warehouse.addPartitions(T, partition);
            }
            site.write(partition, "SELECT 1.5::DECIMAL(9,2) price, TIMESTAMP '2026-10-02 06:00:00' seen");
            site.plant(
                    "impala",
                    "",
                    new ColumnStatisticsObj(
                            "seen", "timestamp", ColumnStatisticsData.longStats(new LongColumnStatsData(0, 1))));

            site.refresh();

            assertThat(describe(site.impala("seen"))).isEqualTo("ndv 1, nulls 0");
            assertThat(describe(site.hive("", "seen"))).isEqualTo(partition.isEmpty() ? "none" : "ndv 1, nulls 0");
            assertThat(site.hive("", "price").orElseThrow().toString())
                    .contains("numDVs:1")
                    .doesNotContain("lowValue");
            site.assertRefreshWritesNothing();

            site.warehouse.call(client -> client.delete_table_column_statistics(site.name.database(), T, null, "hive"));
            assertThat(findings(site)).singleElement().asString().contains("engine name hive");
        }
    }

    @ParameterizedTest
    @EnumSource
    void duplicateRowsAreRepairedAndOthersColumnsStay(Version version) {
        try (Site site = new Site(version, folder).withTable("p=a")) {
            for (String partition : List.of("", "p=a")) {
                ColumnStatisticsObj id =
                        new ColumnStatisticsObj("id", "int", ColumnStatisticsData.longStats(Site.longs(0, 2, 0, 1)));
                site.plant("hive", partition, id, id);
                site.plant("hive", partition, "k", Site.longs(1, 3, 0, 2));
            }

            site.refresh(site.request().withColumns(List.of("id")));

            for (String partition : List.of("", "p=a")) {
                assertThat(describe(site.hive(partition, "id"))).isEqualTo("ndv 10, nulls 0, 0..9");
                assertThat(describe(site.hive(partition, "k"))).isEqualTo("ndv 3, nulls 1, 0..2");
            }
            site.assertRefreshWritesNothing();
        }
    }

    @Test
    void aTableWithADotInItsNameIsSkipped() {
        try (Site site = new Site(Version.HMS4, folder).withTable()) {
            String database = site.name.database();
            site.warehouse.createTable("a.b", "id int", "");

            AuditReport report =
                    site.auditor().sweep(site.metastore.tables(database), List.of(new TablePattern(database)));

            assertThat(report.tables()).isEqualTo(1);
            assertThat(report.skipped()).map(AuditReport.Omission::table).containsExactly(database + ".a.b");
            assertThat(site.metastore.unnameable(List.of(new TablePattern(database + ".t*"))))
                    .isEmpty();
            assertFails(Kind.NOT_FOUND, () -> site.catalog.load(new TableName(database, "absent")));
            site.warehouse.dropTable("a.b");
        }
    }
}
