package io.freshstats.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.TableName;
import io.freshstats.publish.PublishOptions;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.store.Store;
import io.freshstats.store.StoredTable;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.PostgresServer;
import io.freshstats.testbed.Scratch;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

/** After any history, the figures equal those of a first run, and those that DuckDB counts. */
class RandomHistoryTest {
    private static final int STEPS = Integer.getInteger("history.steps", 25);

    @Property(tries = 2, seed = "11", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void partitionedTableOnSqlite(@ForAll long seed) throws IOException {
        run(Store.temporary(), true, seed);
    }

    @Property(tries = 1, seed = "12", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void unpartitionedTableOnSqlite(@ForAll long seed) throws IOException {
        run(Store.temporary(), false, seed);
    }

    @Property(tries = 2, seed = "13", shrinking = ShrinkingMode.OFF, edgeCases = EdgeCasesMode.NONE)
    void partitionedTableOnPostgres(@ForAll long seed) throws IOException {
        run(Store.open(PostgresServer.shared().newDatabase()), true, seed);
    }

    private static void run(Store store, boolean partitioned, long seed) throws IOException {
        String metastore = MetastoreServer.shared(MetastoreServer.Version.HMS3).uri();
        Random random = new Random(seed);
        try (TestJob job = new TestJob(metastore, store, name -> PublishOptions.DEFAULT);
                TestJob fresh = new TestJob(metastore);
                Scratch scratchFolder = new Scratch("history");
                Warehouse warehouse = new Warehouse(metastore, scratchFolder.path())) {
            // Segments of a few files each.
            job.options = new RefreshOptions(Optional.empty(), job.options.sampling(), job.options.limits(), 12_000);
            ChangingTable table = new ChangingTable(warehouse, partitioned, random);
            for (int step = 0; step < STEPS; step++) {
                Optional<Set<String>> touched = table.change();
                TableName name = table.name();
                RefreshRequest request = RefreshRequest.of(name, "test");
                RefreshResult result = job.refresh(touched.filter(unused -> random.nextBoolean())
                        .map(request::withPartitions)
                        .orElse(request));
                RefreshResult scratch = fresh.refresh(name.toString(), Flag.DRY_RUN);

                assertThat(result.figures()).as("%s", table).isPresent().isEqualTo(scratch.figures());
                assertThat(result.failures()).as("%s", table).hasSameSizeAs(scratch.failures());
                assertThat(scratch.published().changes())
                        .as("what a first run would change after %s", table)
                        .isEmpty();
                compareWithDuckDb(warehouse, table, result.figures().orElseThrow());
                StoredTable stored = store.tables().find(name).orElseThrow();
                assertThat(stored.partitionNames()).hasSameElementsAs(table.partitionNames());
            }
        }
    }

    private static void compareWithDuckDb(Warehouse warehouse, ChangingTable table, Figures figures)
            throws IOException {
        List<String> files =
                table.files().stream().map(file -> "'" + file + "'").toList();
        assertThat(figures.files()).isEqualTo(files.size());
        if (files.isEmpty()) {
            assertThat(figures.rows()).isZero();
            return;
        }
        List<Long> truth = warehouse.query(
                "SELECT count(*), count(DISTINCT id), min(id), max(id) FROM read_parquet(%s, union_by_name = true, hive_partitioning = false)"
                        .formatted(files));
        ColumnFigures id = figures.column("id").orElseThrow();
        assertThat(figures.rows()).as("%s", table).isEqualTo(truth.get(0));
        assertThat((double) id.ndv().orElseThrow() / truth.get(1)).isBetween(0.975, 1.025);
        assertThat(id.min()).contains(truth.get(2).toString());
        assertThat(id.max()).contains(truth.get(3).toString());
    }
}
