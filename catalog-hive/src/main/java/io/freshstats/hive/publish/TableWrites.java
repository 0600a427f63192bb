package io.freshstats.hive.publish;

import io.freshstats.hive.metastore.ColumnStatisticsClient;
import io.freshstats.hive.metastore.EngineName;
import io.freshstats.hive.metastore.ParameterWriter;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.store.Lease;
import io.freshstats.table.TableInfo;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Writes a table's own statistics, in the same order as a partition's. The last call makes Impala reload them. */
final class TableWrites {
    /** The publication's number in the history. Impala ignores an alter that changes only sizes and times. */
    static final String NUMBER = "freshstats.publication";

    private TableWrites() {}

    /** @param numbered false to leave the table without a publication of ours */
    static void apply(StatisticsChange change, TableInfo current, Update planned, boolean numbered) {
        Update update = change.table().feasible(planned);
        long number = change.recorder().beginWriting(update);
        if (needsWithdrawal(current, update)) {
            change.table()
                    .edit(parameters ->
                            AccuracyFlag.withdraw(parameters, update.wanted().rows()));
        }
        try {
            writeColumns(change, update);
            change.table().edit(parameters -> {
                update.wanted().writeInto(parameters);
                parameters.compute(NUMBER, (key, old) -> numbered ? Long.toString(number) : null);
                // A crashed run may have left the same parameters. Removing the token forces the write that Impala
                // needs.
                parameters.remove(ParameterWriter.TOKEN);
            });
            change.apply(PublicationState::tokenWritten);
        } catch (FreshstatsException e) {
            if (e.kind() != Kind.UNAVAILABLE) {
                removeFromNewTable(change, update);
                change.table().requireUnchanged();
            }
            throw e;
        }
    }

    private static void writeColumns(StatisticsChange change, Update update) {
        Set<String> written = new LinkedHashSet<>();
        for (EngineName engine : change.columns().tableEngines()) {
            written.addAll(Statistics.keys(update.writes(engine)));
            deleteColumns(change.columns(), update, engine, change.lease());
        }
        List<Set<String>> groups = ColumnStatisticsClient.flagGroups(written, false);
        for (int group = 0; group < groups.size(); group++) {
            if (group > 0) {
                change.table()
                        .edit(parameters -> AccuracyFlag.withdraw(
                                parameters, update.wanted().rows()));
            }
            for (EngineName engine : change.columns().tableEngines()) {
                change.lease().check();
                change.columns().writeTable(engine, update.writes(engine, groups.get(group)));
            }
        }
    }

    /** Deletes the rows that are to go, and those that a write would not wholly replace. */
    static void deleteColumns(ColumnStatisticsClient columns, Update update, EngineName engine, Lease lease) {
        List<String> deletes = update.deletes(engine);
        if (update.clears(engine) || (deletes.size() > 1 && columns.areAll(deletes))) {
            lease.check();
            columns.clearTable(engine);
            return;
        }
        for (String column : deletes) {
            lease.check();
            columns.deleteFromTable(engine, column);
        }
    }

    /** Each alter makes Impala reload the table, so the flag is withdrawn first only where a reader needs that. */
    private static boolean needsWithdrawal(TableInfo current, Update update) {
        long oldRows = update.stored().rows().orElse(Long.MAX_VALUE);
        return update.touchesColumns()
                && (current.parameters().containsKey(AccuracyFlag.PARAMETER)
                        || (!current.isPartitioned()
                                && update.wanted().columns().values().stream()
                                        .flatMap(columns -> columns.values().stream())
                                        .anyMatch(column -> Validity.exceeds(column.figures(), oldRows))));
    }

    /** The metastore takes column statistics by the table's name, so a new table of that name may have got ours. */
    private static void removeFromNewTable(StatisticsChange change, Update update) {
        Optional<TableInfo> successor = change.table()
                .metastore()
                .table(change.table().name())
                .filter(table -> !change.state().describes(table));
        if (successor.isEmpty() || !update.touchesColumns()) {
            return;
        }
        change.table().parameters().editTable((current, parameters) -> parameters.remove(AccuracyFlag.PARAMETER));
        for (EngineName engine : change.columns().tableEngines()) {
            for (ColumnFigures column : update.writes(engine)) {
                if (change.table().metastore().columnStatistics(successor.get()).accepts(column)) {
                    change.lease().check();
                    change.columns().deleteFromTable(engine, column.name());
                }
            }
        }
    }
}
