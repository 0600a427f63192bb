package io.freshstats.refresh;

import io.freshstats.model.TableName;
import io.freshstats.sample.Sample;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Asks for one table's statistics to be made true.
 *
 * @param trigger who asks, for the history: {@code cli}, {@code event}, {@code http}, {@code sweep} and so on
 * @param partitions the names of the partitions to look at; absent means the whole table. Partitions that earlier
 *     requests left unfinished are always looked at too, so an empty set resumes.
 * @param columns to add to the analysed set; on a table's first request they are the set, and none means rows alone
 */
public record RefreshRequest(
        TableName table,
        String trigger,
        Optional<Set<String>> partitions,
        Optional<List<String>> columns,
        Optional<Sample> sample,
        Set<Flag> flags) {

    public enum Flag {
        /** Scan again what is already summarised. */
        FULL,
        /** Work out the figures and compare them with the metastore's, but write nothing anywhere. */
        DRY_RUN,
        /** Where the table's other partitions were never summarised, leave them so and publish no totals. */
        NO_BACKFILL,
        /**
         * Nobody watches: keep to the backfill cap and the time slice, follow the {@code auto} policy, and confirm a
         * large loss of bytes before publishing it.
         */
        UNATTENDED,
        /**
         * Nobody named the table: a source that sees everything found it. An empty table or partition then gets no
         * count, because its first load may raise no event and a planner believes a zero.
         */
        UNSOLICITED,
        /** Count every delete now, also in an unattended refresh. */
        EXACT
    }

    public RefreshRequest {
        partitions = partitions.map(Set::copyOf);
        columns = columns.map(List::copyOf);
        flags = Set.copyOf(flags);
    }

    /** An incremental refresh of the whole table. */
    public static RefreshRequest of(TableName table, String trigger, Flag... flags) {
        return new RefreshRequest(table, trigger, Optional.empty(), Optional.empty(), Optional.empty(), Set.of(flags));
    }

    public RefreshRequest withPartitions(Set<String> names) {
        return new RefreshRequest(table, trigger, Optional.of(names), columns, sample, flags);
    }

    public RefreshRequest withColumns(List<String> names) {
        return new RefreshRequest(table, trigger, partitions, Optional.of(names), sample, flags);
    }

    public boolean has(Flag flag) {
        return flags.contains(flag);
    }
}
