package io.freshstats.iceberg.publish;

import static io.freshstats.iceberg.publish.StatisticsBlob.THETA;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.catalog.PublishedStatistics;
import io.freshstats.catalog.TableFigures;
import io.freshstats.iceberg.TableEditor;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Method;
import io.freshstats.publish.AfterCommand;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishOptions;
import io.freshstats.publish.PublishResult;
import io.freshstats.publish.PublishResult.Change;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.store.Store;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.UpdateSketch;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.StatisticsFile;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What holds of an Iceberg table's statistics in every catalog. */
abstract class TargetContract extends TargetFixture {
    static final Map<String, Long> FIRST_NDVS = Map.of("id", 100L, "City", 7L, "paid", 2L);
    private static final String HIVE = "ColumnStatisticsObj";

    @Test
    void publishesTrueSketchesOnceAndMakesNoSnapshot() {
        assertThat(table.publish().columns()).isEqualTo(3);

        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
        assertThat(table.metadata().snapshots()).hasSize(1);
        UpdateSketch byHand = UpdateSketch.builder().build();
        LongStream.range(0, 100).forEach(byHand::update);
        assertThat(table.payloads(table.fileOf(first).orElseThrow()).get(THETA + "[1]"))
                .isEqualTo(byHand.compact().toByteArray());
        assertNoCommit(() -> assertThat(table.publish().wroteAnything()).isFalse());
        try (Store other = Store.temporary()) {
            assertNoCommit(() -> table.publish(other, Mode.WRITE, table.count(), () -> {}));
        }
        assertThat(table.history()).extracting(History.Entry::trigger).containsExactly("test", "before freshstats");
    }

    @Test
    void keepsOneEntryAndDeletesReplacedFilesAfterTheirGrace() {
        table.publish();
        Path replaced = path(table.fileOf(first).orElseThrow());
        long second = table.append(100, 150);
        table.publish();
        assertThat(table.metadata().statisticsFiles())
                .extracting(StatisticsFile::snapshotId)
                .containsExactly(second);
        assertThat(replaced).as("an INSERT of Trino's may still open it").exists();

        endGrace();
        assertNoCommit(table::publish);
        assertThat(replaced).doesNotExist();
        assertThat(path(table.fileOf(second).orElseThrow())).exists();
    }

    @Test
    void tellsTheLiveRowsWithoutAStore() {
        TableEditor editor = new TableEditor(table.writer);
        editor.deletePositions(FileFormat.AVRO, Map.of(editor.tasks().get(0), List.of(1L, 2L)));
        assertThat(table.target(null, PublishOptions.DEFAULT).read().counts().rows())
                .hasValue(100);
        table.publish();
        assertThat(table.target(null, PublishOptions.DEFAULT).read().counts().rows())
                .hasValue(98);
    }

    @Test
    void publishesTheSameFiguresAgainForANewSnapshot() {
        table.publish();
        TableEditor editor = new TableEditor(table.writer);
        editor.compact(FileFormat.AVRO, editor.tasks());
        Optional<Figures> ours = Optional.of(table.count().figures());
        assertThat(table.target().read().missingForms(ours))
                .singleElement()
                .asString()
                .startsWith("Spark has no NDVs");

        assertThat(table.publish().wroteAnything()).isTrue();
        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
        assertThat(table.target().read().missingForms(ours)).isEmpty();
    }

    @Test
    void removesADroppedColumnsBlobBeforeAnyScanAndDuringAHold() {
        table.publish();
        table.writer.refresh();
        table.writer.updateSchema().deleteColumn("paid").commit();
        PublishResult result = table.publish(
                table.store,
                Mode.WRITE,
                table.count(),
                () -> assertThat(table.ndvs()).containsOnlyKeys("id", "City"));
        assertThat(result.wroteAnything()).isTrue();

        table.restore(1);
        table.writer.refresh();
        table.writer.updateSchema().deleteColumn("City").commit();
        assertFails(Kind.HELD, "--release", table::publish);
        assertThat(table.ndvs()).containsOnlyKeys("id");
    }

    @Test
    void followsARenameAndGivesAnEmptyColumnTheNdvZero() {
        table.publish();
        table.writer.refresh();
        table.writer
                .updateSchema()
                .renameColumn("City", "town")
                .addColumn("note", Types.StringType.get())
                .commit();
        table.publish();
        assertThat(table.ndvs()).isEqualTo(Map.of("id", 100L, "town", 7L, "paid", 2L, "note", 0L));
        assertThat(CompactSketch.wrap(
                                Memory.wrap(table.payloads(table.fileOf(first).orElseThrow())
                                        .get(THETA + "[4]")))
                        .isEmpty())
                .isTrue();
        assertThat(table.target().read().holds(table.count().figures())).isTrue();
    }

    @Test
    void leavesNoBlobOnASnapshotThatWasRolledBack() {
        table.append(100, 150);
        table.publish();
        table.writer.refresh();
        table.writer.manageSnapshots().rollbackTo(first).commit();
        table.publish();
        assertThat(table.metadata().statisticsFiles()).hasSize(1);
        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
    }

    @Test
    void makesNoBlobFromASample() {
        Figures exact = table.count().figures();
        Figures sampled = new Figures(100, 1, 1, Method.SAMPLED, exact.columns());
        for (Mode mode : List.of(Mode.FILL_GAPS, Mode.WRITE)) {
            table.publish(table.store, mode, new TableFigures(sampled, Optional.empty(), Map::of), () -> {});
            assertThat(table.metadata().statisticsFiles()).isEmpty();
        }
        assertThat(table.target().read().holds(sampled)).isEqualTo(table.isInMetastore());
    }

    @Test
    void keepsOthersBlobsFirstAndOnTheirOwnSnapshot() {
        StatisticsFile foreign = table.analyseElsewhere(
                table.foreignBlob(THETA, 1, Map.of("ndv", "5")),
                table.foreignBlob(THETA, 2, Map.of("ndv", "6")),
                table.foreignBlob(HIVE, 1, Map.of()),
                table.foreignBlob(HIVE, 2, Map.of("partition", "day=1")));
        Map<String, byte[]> theirs = table.payloads(foreign);

        table.publish("id");
        assertThat(table.ndvs()).isEqualTo(Map.of("id", 100L, "City", 6L));
        Map<String, byte[]> merged = table.payloads(table.fileOf(first).orElseThrow());
        assertThat(merged.keySet()).containsExactly(HIVE + "[2]", HIVE + "[1]", THETA + "[2]", THETA + "[1]");
        for (String blob : List.of(HIVE + "[1]", HIVE + "[2]", THETA + "[2]")) {
            assertThat(merged.get(blob)).isEqualTo(theirs.get(blob));
        }

        long second = table.append(100, 150);
        table.publish("id");
        assertThat(table.ndvs()).as("Trino reads only the newest file").isEqualTo(Map.of("id", 150L, "City", 6L));
        assertThat(table.fileOf(second).orElseThrow().blobMetadata())
                .extracting(BlobMetadata::type)
                .containsOnly(THETA);
        assertThat(table.payloads(table.fileOf(first).orElseThrow()))
                .containsOnlyKeys(HIVE + "[1]", HIVE + "[2]", THETA + "[2]");
        endGrace();
        assertNoCommit(() -> table.publish("id"));
        assertThat(path(foreign)).exists();
    }

    @Test
    void removesThePropertiesThatBreakOrSilenceImpala() {
        table.publish();
        table.writer.refresh();
        table.writer
                .updateProperties()
                .set("impala.computeStatsSnapshotIds", "1-3:" + first)
                .set("impala.events.catalogVersion", "12")
                .set("team", "sales")
                .commit();
        table.publish();
        assertThat(table.metadata().properties())
                .containsEntry("team", "sales")
                .containsKey("impala.lastComputeStatsTime")
                .doesNotContainKeys("impala.computeStatsSnapshotIds", "impala.events.catalogVersion");
    }

    @Test
    void aDryRunSaysWhatWouldChangeAndWritesNothing() throws IOException {
        assertNoCommit(() -> assertThat(table.publish(table.store, Mode.DRY_RUN, table.count(), () -> {})
                        .changes())
                .contains(new Change("column id", "puffin ndv", "", "100")));
        assertThat(table.history()).isEmpty();
        assertThat(table.target().read().columns()).isEmpty();
        try (var files = Files.list(Path.of(table.writer.location().replaceFirst("^file:", ""), "metadata"))) {
            assertThat(files).noneMatch(file -> file.toString().endsWith(".stats"));
        }
    }

    @Test
    void aRollbackRestoresTheNdvsAndHoldsEveryStore() {
        table.publish();
        table.append(100, 150);
        table.publish();

        table.restore(1);
        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
        PublishedStatistics read = table.target().read();
        assertThat(read.counts().rows()).hasValue(100);
        assertThat(read.columns().get(0).ndv()).hasValue(100);
        assertNoCommit(() -> table.restore(1));
        try (Store other = Store.temporary()) {
            assertFails(Kind.HELD, "--release", () -> table.publish(other, Mode.WRITE, table.count(), () -> {}));
            assertThat(table.<Boolean>leased(other, (target, lease) -> target.release(lease)))
                    .isTrue();
        }
        assertThat(table.target().isHeld()).isFalse();
        table.publish();
        assertThat(table.ndvs()).containsEntry("id", 150L);
    }

    @Test
    void aRollbackPutsAnOldNdvBesideATrueSketchOnceItsOwnFileIsGone() {
        table.publish();
        long second = table.append(100, 150);
        table.publish();
        endGrace();
        table.publish();

        table.restore(1);
        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
        byte[] sketch = table.payloads(table.fileOf(second).orElseThrow()).get(THETA + "[1]");
        assertThat(CompactSketch.wrap(Memory.wrap(sketch)).getEstimate()).isEqualTo(150);
    }

    @Test
    void aRollbackToBeforeFreshstatsBringsBackTheBlobsThatWeReplaced() {
        StatisticsFile foreign = table.analyseElsewhere(table.foreignBlob(THETA, 1, Map.of("ndv", "5")));
        table.publish();
        table.restore(History.BEFORE_FRESHSTATS);
        StatisticsFile restored = table.fileOf(first).orElseThrow();
        assertThat(restored.blobMetadata()).isEqualTo(foreign.blobMetadata());
        assertThat(table.payloads(restored).get(THETA + "[1]"))
                .isEqualTo(table.payloads(foreign).get(THETA + "[1]"));
        assertThat(table.target().read().columns())
                .extracting(ColumnFigures::name)
                .containsExactly("id");
    }

    @Test
    void aHoldThatBeginsDuringAScanStopsItsPublication() {
        table.publish();
        table.append(100, 150);
        try (Store other = Store.temporary()) {
            assertFails(
                    Kind.HELD,
                    "--release",
                    () -> table.publish(other, Mode.WRITE, table.count(), () -> table.restore(1)));
        }
        assertThat(table.ndvs()).isEqualTo(FIRST_NDVS);
    }

    @Test
    void dropRemovesOursOrAllAndARollbackUndoesIt() {
        table.analyseElsewhere(table.foreignBlob(THETA, 2, Map.of("ndv", "6")));
        table.publish("id", "paid");

        table.leased((target, lease) -> target.removeColumns(lease, List.of("PAID"), "drop columns"));
        assertThat(table.target().read().columns())
                .extracting(column -> column.name())
                .containsExactly("id", "City");
        table.leased((target, lease) -> target.removeOurs(lease, "drop"));
        assertThat(table.target().read().columns())
                .extracting(ColumnFigures::name)
                .containsExactly("City");
        assertNoCommit(() -> table.leased((target, lease) -> target.removeOurs(lease, "drop")));
        table.leased((target, lease) -> target.removeAll(lease, "DROP STATS"));
        assertThat(table.metadata().statisticsFiles()).isEmpty();

        table.restore(1);
        assertThat(table.ndvs()).isEqualTo(Map.of("id", 100L, "City", 6L, "paid", 2L));
    }

    @Test
    void putsSketchesOnThePinnedSnapshotAndKeepsACommitMadeDuringTheScan() {
        table.publish(table.store, Mode.WRITE, table.count(), () -> table.append(100, 150));
        assertThat(table.metadata().statisticsFiles())
                .extracting(StatisticsFile::snapshotId)
                .containsExactly(first);
        assertThat(table.count().figures().rows()).isEqualTo(150);
    }

    @Test
    void refusesFiguresThatTheTableHasOutrun() {
        Map<String, Runnable> changes = new HashMap<>();
        changes.put(
                "had its columns changed",
                () -> table.writer.updateSchema().deleteColumn("paid").commit());
        changes.put("rolled back or expired", () -> {
            long pinned = table.writer.currentSnapshot().snapshotId();
            table.append(100, 150);
            table.writer.expireSnapshots().expireSnapshotId(pinned).commit();
        });
        changes.forEach((words, change) -> {
            assertFails(Kind.BUSY, words, () -> table.publish(table.store, Mode.WRITE, table.count(), change));
            assertThat(table.target().read().columns()).isEmpty();
            assertThat(table.metadata().statisticsFiles()).isEmpty();
        });
    }

    @Test
    void neverReplacesAnotherStoresNewerFigures() {
        try (Store other = Store.temporary()) {
            assertFails(
                    Kind.BUSY,
                    "another store",
                    () -> table.publish(other, Mode.WRITE, table.count(), () -> {
                        table.append(100, 150);
                        table.publish();
                    }));
        }
        assertThat(table.ndvs()).containsEntry("id", 150L);
    }

    @Test
    void writesNothingOnceTheLeaseIsLost() {
        assertNoCommit(() -> assertFails(
                Kind.BUSY, "took over", () -> table.publish(table.store, Mode.WRITE, table.count(), this::loseLease)));
        assertThat(table.target().read().columns()).isEmpty();
    }

    @Test
    void writesAFileAgainThatSomebodyDeleted() throws IOException {
        table.publish();
        Files.delete(path(table.fileOf(first).orElseThrow()));
        table.publish();
        assertThat(table.payloads(table.fileOf(first).orElseThrow())).hasSize(3);
    }

    @Test
    void runsAfterPublishUntilItSucceeds(@TempDir Path folder) {
        Path heard = folder.resolve("heard");
        for (String shell : List.of("false", "cat >> " + heard, "cat >> " + heard)) {
            var command = Optional.of(new AfterCommand(shell, Duration.ofMinutes(1)));
            try (Lease lease = table.store.leases().acquire(table.name)) {
                table.target(table.store, new PublishOptions(Set.of(), Duration.ofDays(1), command, false))
                        .begin("test", Mode.WRITE, lease)
                        .finish(Optional.of(table.count()));
            }
        }
        assertThat(heard).hasContent("REFRESH " + table.name.quoted() + ";");
    }
}
