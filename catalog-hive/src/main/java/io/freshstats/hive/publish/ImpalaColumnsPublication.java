package io.freshstats.hive.publish;

import io.freshstats.hive.metastore.ColumnStatisticsClient;
import io.freshstats.hive.metastore.EngineName;
import io.freshstats.hive.metastore.Metastore;
import io.freshstats.hive.metastore.StoredColumn;
import io.freshstats.hive.metastore.WriteIds;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishResult;
import io.freshstats.store.History;
import io.freshstats.table.Counts;
import io.freshstats.table.TableInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives Impala its column statistics on a transactional table without partitions, whose counts Hive keeps accurate.
 * The counts, Hive's flag and the columns that the flag covers stay as they are.
 */
record ImpalaColumnsPublication(StatisticsChange change, String trigger, Mode mode) {
    private static final Logger LOG = LoggerFactory.getLogger(ImpalaColumnsPublication.class);

    /**
     * Whether a column may be written. Any write puts the column under the flag. Hive 4 would then answer from its own
     * row, so that must be under the flag already. Hive 3.1 answers from no transactional table's statistics, and has
     * one row for both engines, which is left alone if it is accurate.
     */
    static boolean mayWrite(Metastore metastore, TableInfo table, String column) {
        return AccuracyFlag.coversColumn(table.parameters(), column) == metastore.versionsStatistics(table);
    }

    PublishResult publish(Figures figures) {
        Metastore metastore = change.table().metastore();
        // These come before the table's flag is read, so that the server notices any later write of Hive's.
        WriteIds.Ids writes = metastore.writeIds(change.table().name()).writes();
        long writeId = metastore.statisticsWriteId(change.table().name());
        TableInfo current = change.table().current();
        if (!AccuracyFlag.coversCounts(current.parameters())) {
            throw TargetTable.changed(current.name(), "was written to");
        }
        if (writeId > 0 && !writes.isCommitted(writeId)) {
            LOG.info("{} gets no statistics until Hive's write to it has ended", current.name());
            return PublishResult.NOTHING;
        }
        Update update = update(current, figures);
        Set<String> changed = update.changedColumns();
        if (mode != Mode.DRY_RUN) {
            if (!changed.isEmpty()) {
                write(current, update, writeId > 0 ? writeId : lastCommitted(writes), writes);
            }
            Optional<Figures> published = Optional.of(figures);
            if (!changed.isEmpty()
                    || !published.equals(change.history().latest(current.name()).flatMap(History.Entry::figures))) {
                change.recorder().endWriting(trigger, update, 0, published);
            }
        }
        return changed.isEmpty()
                ? PublishResult.NOTHING
                : new PublishResult(
                        0,
                        changed.size(),
                        update.tableChanges(),
                        change.statements().list());
    }

    private Update update(TableInfo current, Figures figures) {
        Metastore metastore = change.table().metastore();
        Statistics stored = change.table().statisticsOf(current);
        Set<String> present = stored.columnsFor(EngineName.IMPALA).keySet();
        List<ColumnFigures> fresh = figures.columns().stream()
                .filter(column -> mayWrite(metastore, current, column.name())
                        || (!metastore.versionsStatistics(current) && !present.contains(Statistics.key(column.name()))))
                .toList();
        if (metastore.versionsStatistics(current)
                && fresh.size() < figures.columns().size()) {
            LOG.warn(
                    "Impala gets no new statistics for some columns of {}, as Hive would then take its own outdated"
                            + " ones for accurate. To renew both, run in Hive: ANALYZE TABLE {} COMPUTE STATISTICS FOR COLUMNS",
                    current.name(),
                    current.name());
        }
        long rows = stored.rows().orElseThrow();
        Map<String, StoredColumn> wanted = new LinkedHashMap<>(stored.columnsFor(EngineName.IMPALA));
        wanted.putAll(change.merger(mode == Mode.FILL_GAPS)
                .columns(stored.columnsFor(EngineName.IMPALA), fresh, EngineName.IMPALA, rows, Set.of()));
        return change.table().feasible(new Update(stored, stored.withColumns(EngineName.IMPALA, wanted)));
    }

    /** The server takes a write beside the flag only with a write id. Statistics that have none get a committed one. */
    private static long lastCommitted(WriteIds.Ids writes) {
        long id = writes.highest();
        while (id > 1 && !writes.isCommitted(id)) {
            id--;
        }
        return Math.max(1, id);
    }

    private void write(TableInfo before, Update update, long writeId, WriteIds.Ids writes) {
        TargetTable table = change.table();
        boolean versioned = table.metastore().versionsStatistics(before);
        ColumnStatisticsClient columns =
                versioned ? table.metastore().columnStatistics(before, writeId, writes) : table.columns();
        long number = change.recorder().beginWriting(update);
        change.apply(state -> state.tableColumnsAdded(update.changedColumns()));
        TableWrites.deleteColumns(columns, update, EngineName.IMPALA, change.lease());
        change.lease().check();
        columns.writeTable(EngineName.IMPALA, update.writes(EngineName.IMPALA));
        String flag = before.parameters().get(AccuracyFlag.PARAMETER);
        if (!versioned) {
            table.edit(parameters -> {
                boolean same = AccuracyFlag.coversCounts(parameters)
                        && Counts.of(parameters).equals(Counts.of(before.parameters()));
                parameters.compute(AccuracyFlag.PARAMETER, (key, withOurs) -> same ? flag : null);
                parameters.put(TableWrites.NUMBER, Long.toString(number));
            });
            change.apply(PublicationState::tokenWritten);
        } else if (!AccuracyFlag.coversSame(table.current().parameters(), before.parameters())) {
            // The flag may now name a column for our write alone. The run stays pending, so the next plan removes it.
            throw TargetTable.changed(before.name(), "was written to");
        }
    }
}
