package io.freshstats.catalog;

import io.freshstats.model.Column;
import io.freshstats.publish.ImpalaState;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishResult;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.summary.StatisticKind;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The place where engines read one table's statistics. Each change that it makes becomes an entry of the {@link
 * History}, with whatever it needs to restore that entry later.
 */
public interface StatisticsTarget {
    PublishedStatistics read();

    /** The kinds of statistic that a publication needs of a column, beside its counts, bounds and NDV. */
    default Set<StatisticKind<?>> wanted(Column column) {
        return Set.of();
    }

    /**
     * Call this before the table's files are listed. Unless this is a dry run, it fails as HELD after a rollback, and
     * refuses a catalog in which a write could undo somebody else's change.
     */
    Publication begin(String trigger, Mode mode, Lease lease);

    /** Whether a rollback keeps the table from being published. */
    boolean isHeld();

    /** Whether the history under the table's name is its own, and not that of a table since dropped. */
    boolean ownsHistory();

    /** Whether a publication was cut short, so that something is written which no entry of the history covers. */
    boolean hasUnfinishedPublication();

    /**
     * Holds the table, and puts back the statistics of an entry. The table must have been loaded under the lease.
     *
     * @param beforePartitions hears of each batch of partitions before their figures are changed
     */
    PublishResult restore(Lease lease, History.Entry entry, Consumer<List<String>> beforePartitions);

    /** Ends the hold, and says whether there was one. */
    boolean release(Lease lease);

    /** Removes the statistics that freshstats published. */
    PublishResult removeOurs(Lease lease, String trigger);

    /** Removes all statistics, whoever wrote them, as Impala's DROP STATS does. */
    PublishResult removeAll(Lease lease, String trigger);

    /** Removes these columns' statistics, in every engine's form. */
    PublishResult removeColumns(Lease lease, Collection<String> columns, String trigger);

    /** Removes Impala's own incremental state from the partitions, and nothing else. No rollback brings it back. */
    default ImpalaState.Freed removeImpalaState(Lease lease, List<String> partitions) {
        return new ImpalaState.Freed(0, 0);
    }
}
