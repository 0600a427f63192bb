package io.freshstats.hive.publish;

import io.freshstats.catalog.Publication;
import io.freshstats.catalog.PublishedStatistics;
import io.freshstats.catalog.StatisticsTarget;
import io.freshstats.model.Column;
import io.freshstats.model.FreshstatsException;
import io.freshstats.publish.ImpalaState;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishResult;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.summary.QuantilesKind;
import io.freshstats.summary.StatisticKind;
import io.freshstats.table.TableInfo;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/**
 * One table's statistics in the metastore, in the form that each engine reads.
 *
 * @param table as the metastore described it when it was loaded
 */
public record HiveStatistics(Publisher publisher, TableInfo table, KeptHistograms histograms)
        implements StatisticsTarget {
    public HiveStatistics(Publisher publisher, TableInfo table) {
        this(publisher, table, new KeptHistograms(publisher, table));
    }

    @Override
    public PublishedStatistics read() {
        return PlannerView.read(publisher.metastore(), table, publisher.options(table.name()));
    }

    /** Spark's histograms are made of quantiles. */
    @Override
    public Set<StatisticKind<?>> wanted(Column column) {
        return histograms.columns().contains(Statistics.key(column.name()))
                ? Set.of(QuantilesKind.QUANTILES)
                : Set.of();
    }

    /** It first restores any DDL that a crashed run undid. The table must have been loaded under the lease. */
    @Override
    public Publication begin(String trigger, Mode mode, Lease lease) {
        StatisticsChange change = mode == Mode.DRY_RUN
                ? StatisticsChange.dryRun(publisher, table, lease)
                : StatisticsChange.begin(publisher, table, lease);
        if (change.isHeld() && mode != Mode.DRY_RUN) {
            // A hold that version 0.1.0 left in the store moves to the metastore.
            change.setHeld(true);
            throw new FreshstatsException(
                    FreshstatsException.Kind.HELD,
                    "%1$s is held since a rollback. To publish again, run: freshstats rollback %1$s --release"
                            .formatted(table.name()));
        }
        return HivePublication.begin(change, trigger, mode, histograms);
    }

    private StatisticsChange change(Lease lease) {
        return StatisticsChange.beginAfterReading(publisher, table, lease);
    }

    @Override
    public boolean isHeld() {
        return Hold.isOn(table)
                || state().filter(PublicationState::isHeldInStore).isPresent();
    }

    @Override
    public boolean ownsHistory() {
        return state().isPresent();
    }

    @Override
    public boolean hasUnfinishedPublication() {
        return state().filter(PublicationState::isPending).isPresent();
    }

    private Optional<PublicationState> state() {
        return StateNote.of(publisher.store().notes(), table);
    }

    @Override
    public PublishResult restore(Lease lease, History.Entry entry, Consumer<List<String>> beforePartitions) {
        return HiveRollback.restore(StatisticsChange.begin(publisher, table, lease), entry, beforePartitions);
    }

    @Override
    public boolean release(Lease lease) {
        boolean held = isHeld();
        if (held) {
            change(lease).setHeld(false);
        }
        return held;
    }

    @Override
    public PublishResult removeOurs(Lease lease, String trigger) {
        return HiveRemoval.dropOurs(change(lease), trigger);
    }

    @Override
    public PublishResult removeAll(Lease lease, String trigger) {
        return HiveRemoval.dropAll(change(lease), trigger);
    }

    @Override
    public PublishResult removeColumns(Lease lease, Collection<String> columns, String trigger) {
        return HiveRemoval.dropColumns(change(lease), columns, trigger);
    }

    @Override
    public ImpalaState.Freed removeImpalaState(Lease lease, List<String> partitions) {
        return HiveRemoval.dropImpalaState(change(lease), partitions);
    }
}
