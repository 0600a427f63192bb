package io.freshstats.hive.publish;

import io.freshstats.hive.metastore.StoredColumn;
import io.freshstats.model.Figures;
import io.freshstats.publish.PublishResult;
import io.freshstats.table.PartitionInfo;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;

/** Changes statistics by a rule on what is stored, as a rollback or a removal does. */
record Rewrite(StatisticsChange change) {
    /** Takes at most one call's worth of partitions. Those that have gone are passed over. */
    void partitions(
            List<String> names, BiFunction<PartitionInfo, Statistics, Statistics> rule, boolean dropsImpalaState) {
        change.failover().run(() -> {
            Map<String, Map<String, StoredColumn>> columns = change.columns().ofPartitions(names);
            return PartitionWrites.apply(
                    change,
                    change.table().metastore().partitions(change.table().info(), names).stream()
                            .map(info -> {
                                Statistics stored = Statistics.ofPartition(
                                        info.parameters(), columns.getOrDefault(info.name(), Map.of()));
                                return new PartitionUpdate(
                                        info, new Update(stored, rule.apply(info, stored)), dropsImpalaState);
                            })
                            .filter(update -> !update.isEmpty())
                            .toList());
        });
    }

    /**
     * Rewrites the table's own statistics, and ends the change.
     *
     * @param figures for the history: the totals of ours that stand afterwards
     * @param transition is made once all is written
     */
    PublishResult table(
            UnaryOperator<Statistics> rule,
            String trigger,
            Optional<Figures> figures,
            boolean numbered,
            UnaryOperator<PublicationState> transition) {
        PublishResult result = change.failover().run(() -> {
            TargetTable.Current current = change.table().currentWithStatistics();
            Statistics stored = current.statistics();
            Update update = new Update(stored, rule.apply(stored));
            if (update.isEmpty() && !change.state().isPending()) {
                change.apply(transition);
                return PublishResult.NOTHING;
            }
            TableWrites.apply(change, current.info(), update, numbered);
            change.apply(transition);
            change.recorder().endWriting(trigger, update, change.statements().partitionCount(), figures);
            return new PublishResult(
                    change.statements().partitionCount(),
                    update.changedColumns().size(),
                    update.tableChanges(),
                    change.statements().list());
        });
        change.runAfterCommand();
        return result;
    }
}
