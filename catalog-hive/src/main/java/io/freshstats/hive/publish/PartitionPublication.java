package io.freshstats.hive.publish;

import io.freshstats.hive.metastore.EngineName;
import io.freshstats.hive.metastore.StoredColumn;
import io.freshstats.hive.publish.PublicationState.Presence;
import io.freshstats.model.Background;
import io.freshstats.model.Batches;
import io.freshstats.model.Method;
import io.freshstats.model.Text;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PartitionFigures;
import io.freshstats.publish.PublishResult.Change;
import io.freshstats.table.Counts;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The partitions' part of a {@link HivePublication}. */
final class PartitionPublication {
    private final StatisticsChange change;
    private final Mode mode;
    private final StatisticsMerger merger;
    private final List<Change> changes = new ArrayList<>();

    PartitionPublication(StatisticsChange change, Mode mode, StatisticsMerger merger) {
        this.change = change;
        this.mode = mode;
        this.merger = merger;
    }

    /** What a dry run would have changed. */
    List<Change> changes() {
        return changes;
    }

    /** Whether partitions get column statistics, which only Hive and Trino read. */
    boolean hiveFormIsDue() {
        return change.options().namesHiveForm() || change.state().partitionColumns() == Presence.PRESENT;
    }

    /**
     * Finds out, unless it is known, whether partitions have column statistics. It looks at some that are spread over the
     * table. Any that this misses are found when they are written.
     */
    void lookForColumns() {
        if (!change.table().info().isPartitioned()
                || hiveFormIsDue()
                || change.state().partitionColumns() != Presence.UNKNOWN) {
            return;
        }
        List<String> names =
                change.table().metastore().partitionNames(change.table().name());
        int looks = Math.min(names.size(), change.columns().partitionsPerCall());
        if (storedColumns(IntStream.rangeClosed(1, looks)
                        .mapToObj(i -> names.get((int) ((long) i * names.size() / looks) - 1))
                        .toList())
                .isEmpty()) {
            change.apply(state -> state.partitionColumnsFound(Presence.ABSENT));
        }
    }

    private Map<String, Map<String, StoredColumn>> storedColumns(List<String> partitions) {
        return noteAnyPresent(change.columns().ofPartitions(partitions));
    }

    private Map<String, Map<String, StoredColumn>> noteAnyPresent(Map<String, Map<String, StoredColumn>> stored) {
        if (!stored.isEmpty()) {
            change.apply(state -> state.partitionColumnsFound(Presence.PRESENT));
        }
        return stored;
    }

    List<String> outdated(List<PartitionFigures> partitions) {
        List<String> flagged = partitions.stream()
                .filter(partition -> AccuracyFlag.namesColumns(partition.info().parameters()))
                .map(partition -> partition.info().name())
                .limit(change.columns().partitionsPerCall())
                .toList();
        if (!hiveFormIsDue() && !change.columns().ofPartitions(flagged).isEmpty()) {
            change.apply(state -> state.partitionColumnsFound(Presence.PRESENT));
        }
        List<String> names = new ArrayList<>();
        for (List<PartitionFigures> batch :
                Batches.of(partitions, change.columns().partitionsPerCall())) {
            (hiveFormIsDue() ? updates(batch) : updates(batch, Map.of())).forEach(update -> names.add(update.name()));
        }
        return names;
    }

    void write(List<PartitionFigures> partitions) {
        Set<String> changedMeanwhile = new TreeSet<>();
        for (List<PartitionFigures> batch :
                Batches.of(partitions, change.columns().partitionsPerCall())) {
            if (mode == Mode.DRY_RUN) {
                for (PartitionUpdate update : updates(batch)) {
                    changes.addAll(update.changes());
                    change.statements().add(update.info());
                }
            } else {
                changedMeanwhile.addAll(change.failover().run(() -> writeBatch(batch)));
            }
        }
        if (!changedMeanwhile.isEmpty()) {
            throw TargetTable.changed(
                    change.table().name(),
                    "had %s dropped or moved (%s)"
                            .formatted(
                                    Text.count(changedMeanwhile.size(), "partition"),
                                    Text.excerpt(String.join(", ", changedMeanwhile))));
        }
    }

    private Set<String> writeBatch(List<PartitionFigures> batch) {
        Background<Map<String, Map<String, StoredColumn>>> stored =
                Background.start(() -> change.columns().ofPartitions(names(batch)));
        change.table().requireUnchanged();
        List<PartitionUpdate> updates = updates(batch, noteAnyPresent(stored.join()));
        Set<String> columns = updates.stream()
                .flatMap(update -> update.update().renewed(EngineName.HIVE).stream())
                .collect(Collectors.toSet());
        change.apply(state -> state.partitionColumnsAdded(columns));
        return PartitionWrites.apply(change, updates);
    }

    private List<PartitionUpdate> updates(List<PartitionFigures> batch) {
        return updates(batch, storedColumns(names(batch)));
    }

    private static List<String> names(List<PartitionFigures> batch) {
        return batch.stream().map(partition -> partition.info().name()).toList();
    }

    private List<PartitionUpdate> updates(List<PartitionFigures> batch, Map<String, Map<String, StoredColumn>> stored) {
        return batch.stream()
                .map(partition ->
                        update(partition, stored.getOrDefault(partition.info().name(), Map.of())))
                .filter(update -> mode == Mode.FILL_GAPS ? !update.update().isEmpty() : !update.isEmpty())
                .toList();
    }

    private PartitionUpdate update(PartitionFigures partition, Map<String, StoredColumn> storedColumns) {
        Statistics stored = Statistics.ofPartition(partition.info().parameters(), storedColumns);
        Map<String, String> counts =
                merger.counts(stored.parameters(), partition.rows(), partition.files(), partition.bytes());
        if (SparkForm.isCarried(counts)) {
            SparkForm.putCounts(counts, partition.rows(), partition.bytes(), merger.gapsOnly());
        }
        boolean exact = partition.method() == Method.FULL;
        Map<String, StoredColumn> columns = merger.columns(
                storedColumns,
                exact && hiveFormIsDue() ? partition.columns().get() : List.of(),
                EngineName.HIVE,
                Counts.count(counts, Counts.ROWS).orElseThrow(),
                exact || partition.filesChanged() ? change.state().ownedOnPartitions() : Set.of());
        return new PartitionUpdate(
                partition.info(),
                change.table().feasible(new Update(stored, Statistics.ofPartition(counts, columns))),
                partition.filesChanged());
    }
}
