package io.freshstats.hive.acid;

import static io.freshstats.hive.acid.TransactionalWarehouse.T;
import static io.freshstats.hive.acid.TransactionalWarehouse.writeDeletes;
import static io.freshstats.hive.acid.TransactionalWarehouse.writeInserts;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.catalog.ChangeLog;
import io.freshstats.catalog.TableChange;
import io.freshstats.hive.TestJob;
import io.freshstats.hive.acid.TransactionalWarehouse.Row;
import io.freshstats.hive.acid.TransactionalWarehouse.Write;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.scan.Progress;
import io.freshstats.scan.WatchedRunner;
import io.freshstats.testbed.MetastoreServer.Version;
import io.freshstats.testbed.Warehouse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class TransactionalRefreshTest {
    private static final String FLAG = "COLUMN_STATS_ACCURATE";
    private static final String ACCURATE = "{\"BASIC_STATS\":\"true\"}";
    private static final String FILE = "bucket_00000";

    private final TransactionalWarehouse site = new TransactionalWarehouse(Version.HMS3);
    private final TestJob job = new TestJob(site.server.uri());

    @AfterEach
    void close() {
        job.close();
        site.close();
    }

    private static List<Row> rows(Write write, int count) {
        return LongStream.range(0, count)
                .mapToObj(row -> new Row(write.id(), 0, 0, row, 1000 * write.id() + row))
                .toList();
    }

    private List<Row> insert(String partition, int count) {
        Write write = site.begin();
        writeInserts(site.folder(partition).resolve(write.delta(0)).resolve(FILE), rows(write, count));
        site.commit(write.transaction());
        return rows(write, count);
    }

    private void delete(List<Row> rows) {
        Write write = site.begin();
        writeDeletes(site.folder("").resolve("delete_" + write.delta(0)).resolve(FILE), rows, write.id());
        site.commit(write.transaction());
    }

    private RefreshResult refresh() {
        return job.refresh(site.name());
    }

    private static long rowsOf(RefreshResult result) {
        return result.figures().orElseThrow().rows();
    }

    @Test
    void deleteRescansOnlyTheSegmentThatItTouches() {
        site.create("default");
        job.options = new RefreshOptions(Optional.empty(), job.options.sampling(), job.options.limits(), 1);
        insert("", 10);
        List<Row> second = insert("", 20);
        insert("", 30);
        refresh();

        delete(second.subList(5, 8));
        RefreshResult result = refresh();

        assertThat(result.scanned().files()).isOne();
        assertThat(rowsOf(result)).isEqualTo(57);
        insert("", 5);
        assertThat(refresh().scanned().files()).isOne();
        assertThat(site.warehouse.rows(T)).isEqualTo(62);
    }

    @Test
    void openStreamingFileHoldsBackItsPartitionAlone() throws IOException {
        site.create("default", "p=a", "p=b");
        insert("p=a", 10);
        Write first = site.begin();
        Write second = site.begin();
        Path delta = site.folder("p=b").resolve("delta_%07d_%07d".formatted(first.id(), second.id()));
        writeInserts(delta.resolve(FILE), rows(first, 4));
        Files.write(delta.resolve(FILE + "_flush_length"), new byte[8]);
        site.commit(first.transaction());

        RefreshResult held = refresh();

        assertThat(held.figures()).isEmpty();
        assertThat(held.failures()).singleElement().asString().contains("p=b", "streaming writer still has");
        assertThat(site.warehouse.rows(T, "p=a")).isEqualTo(10);
        assertThat(site.warehouse.rows(T, "p=b")).isEqualTo(-1);

        Files.delete(delta.resolve(FILE + "_flush_length"));
        assertThat(refresh().failures()).hasSize(1);
        site.commit(second.transaction());
        assertThat(rowsOf(refresh())).isEqualTo(14);
    }

    @Test
    void filesThatTheCleanerRemovesBeforeTheScanArePlannedAgain() {
        site.create("default");
        List<Row> rows = insert("", 10);
        delete(rows.subList(0, 3));
        Path root = site.folder("");
        WatchedRunner runner = new WatchedRunner(job.runner).before(run -> {
            if (run == 1) {
                long compaction = site.openTransaction();
                writeInserts(root.resolve("base_0000002_v" + compaction).resolve(FILE), rows.subList(3, 10));
                site.commit(compaction);
                Warehouse.delete(root.resolve("delta_0000001_0000001_0000"));
                Warehouse.delete(root.resolve("delete_delta_0000002_0000002_0000"));
            }
        });

        RefreshResult result = job.refresher(runner).refresh(RefreshRequest.of(site.name(), "test"), Progress.NONE);

        assertThat(result.failures()).isEmpty();
        assertThat(rowsOf(result)).isEqualTo(7);
    }

    @Test
    void folderThatOnlyLooksLikeADeltaFailsItsPartition() throws IOException {
        site.create("insert_only", "p=a", "p=b");
        Files.createDirectories(site.folder("p=b").resolve("delta_backup"));

        assertThat(refresh().failures()).singleElement().asString().contains("delta_backup", "Move it out");
    }

    @Test
    void accurateCountIsLeftAloneAndAFalseOneIsReplacedOnceNobodyWrites() {
        site.create("default", "p=right", "p=wrong");
        for (String partition : List.of("p=right", "p=wrong")) {
            insert(partition, partition.equals("p=right") ? 10 : 25);
            site.warehouse.alterPartition(T, partition, stored -> {
                stored.putToParameters(FLAG, ACCURATE);
                stored.putToParameters("numRows", "10");
            });
        }
        Write open = site.begin();

        refresh();
        assertThat(site.parameters("p=wrong")).containsEntry(FLAG, ACCURATE);
        site.abort(open.transaction());
        refresh();

        assertThat(site.parameters("p=right")).containsEntry(FLAG, ACCURATE).doesNotContainKey("freshstats.write");
        assertThat(site.parameters("p=wrong")).containsEntry("numRows", "25").doesNotContainKey(FLAG);
        assertThat(site.warehouse.rows(T)).isEqualTo(35);
        assertThat(site.warehouse.ndv(T, "id")).isEqualTo(35);
    }

    @Test
    void impalaGetsItsColumnsBesideAnAccurateCount() {
        site.create("default");
        insert("", 10);
        site.warehouse.alterTable(T, stored -> {
            stored.putToParameters(FLAG, ACCURATE);
            stored.putToParameters("numRows", "10");
        });

        refresh();

        assertThat(site.parameters("")).containsEntry(FLAG, ACCURATE).containsEntry("numRows", "10");
        assertThat(site.warehouse.ndv(T, "k")).isEqualTo(7);
        assertThat(refresh().published().wroteAnything()).isFalse();
        assertThat(job.auditor().audit(List.of(site.name()), List.of()).findings())
                .isEmpty();
    }

    @Test
    void commitIsAnnouncedAsAChangeToTheTablesThatItWrote() {
        site.create("default");
        ChangeLog log = job.catalog.changeLog(site.name()::equals).orElseThrow();
        long start = log.end();
        Write write = site.begin();
        site.commit(site.openTransaction());
        assertThat(changes(log, start)).isEmpty();

        site.commit(write.transaction());

        assertThat(changes(log, start)).containsExactly(TableChange.ofWholeTable(site.name()));
    }

    private static List<TableChange> changes(ChangeLog log, long after) {
        return log.eventsAfter(after, 1000).stream()
                .flatMap(event -> event.changes().stream())
                .toList();
    }
}
