package io.freshstats.refresh;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.Figures;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanFunction;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ScanTask;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.Warehouse;
import java.io.Serializable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A database and a store of the test's own, and a table {@code t (id int, note string)} to fill. */
public abstract class RefreshFixture {
    protected Warehouse warehouse;
    protected TestJob job;
    protected TableName table;

    @BeforeEach
    protected void connect(@TempDir Path folder) {
        String metastore = MetastoreServer.shared(MetastoreServer.Version.HMS3).uri();
        warehouse = new Warehouse(metastore, folder);
        job = new TestJob(metastore);
        table = new TableName(warehouse.database(), "t");
    }

    @AfterEach
    protected void disconnect() {
        job.close();
        warehouse.close();
    }

    /** Creates the table with a partition of ten new ids for each name, or unpartitioned and empty without names. */
    protected void createTable(String... partitions) {
        warehouse.createTable("t", "id int, note string", partitions.length == 0 ? "" : "p string");
        warehouse.addPartitions("t", partitions);
        for (int i = 0; i < partitions.length; i++) {
            write(partitions[i], "a", 10 * i, 10 * i + 10);
        }
    }

    /** Writes the ids from {@code from} up to {@code to}, with notes of three values. */
    protected Path write(String partition, String file, int from, int to) {
        return warehouse.writeParquet(
                "t",
                partition,
                file,
                "SELECT range::INT AS id, 'n' || range %% 3 AS note FROM range(%d, %d)".formatted(from, to));
    }

    protected RefreshRequest whole(Flag... flags) {
        return RefreshRequest.of(table, "test", flags);
    }

    /** As the service makes it from a load event. */
    protected RefreshRequest event(String... partitions) {
        return whole(Flag.UNATTENDED).withPartitions(Set.of(partitions));
    }

    protected RefreshResult refresh(Flag... flags) {
        return job.refresh(whole(flags));
    }

    protected static Figures figures(RefreshResult result) {
        assertThat(result.failures()).isEmpty();
        return result.figures().orElseThrow();
    }

    /** The real runner, with something done before and after each run of it, and a record of its tasks. */
    protected final class Watched implements ScanRunner {
        public final List<ScanTask> tasks = new ArrayList<>();
        private IntConsumer before = run -> {};
        private IntConsumer after = run -> {};
        private int runs;

        public Watched() {}

        public Watched before(IntConsumer action) {
            before = action;
            return this;
        }

        public Watched after(IntConsumer action) {
            after = action;
            return this;
        }

        public RefreshResult refresh(RefreshRequest request) {
            return job.refresher(this).refresh(request, Progress.NONE);
        }

        @Override
        public <R extends Serializable> void run(
                ScanFunction<R> function, List<ScanTask> more, Progress progress, Listener<R> listener) {
            tasks.addAll(more);
            before.accept(++runs);
            job.runner.run(function, more, progress, listener);
            after.accept(runs);
        }

        @Override
        public void close() {}
    }
}
