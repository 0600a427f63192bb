package io.freshstats.hive.publish;

import io.freshstats.hive.metastore.ColumnStatisticsClient;
import io.freshstats.hive.metastore.EngineName;
import io.freshstats.hive.metastore.Metastore;
import io.freshstats.hive.metastore.ParameterWriter;
import io.freshstats.hive.metastore.StoredColumn;
import io.freshstats.hive.table.TableKind;
import io.freshstats.hive.table.TableLayouts;
import io.freshstats.model.Background;
import io.freshstats.model.Column;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.table.TableInfo;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The table that a run writes to, and the checks that it is still the table that the figures were worked out for.
 *
 * @param info as the metastore described it when the run began
 */
record TargetTable(
        Metastore metastore,
        TableInfo info,
        ColumnStatisticsClient columns,
        ParameterWriter parameters,
        StateNote state) {
    static FreshstatsException changed(TableName table, String how) {
        return new FreshstatsException(
                FreshstatsException.Kind.BUSY,
                "%s %s while its statistics were being refreshed. Try again.".formatted(table, how));
    }

    TableName name() {
        return info.name();
    }

    boolean isTransactional() {
        return TableKind.of(info) == TableKind.TRANSACTIONAL;
    }

    /** As much of an update as the metastore can carry out. */
    Update feasible(Update update) {
        return metastore.versionsStatistics(info) ? Undeletable.adapt(name(), update) : update;
    }

    /** Fails unless the metastore can delete the table's column statistics. */
    void requireDeletable() {
        if (metastore.versionsStatistics(info)) {
            throw Undeletable.refusal(name());
        }
    }

    /** Fails unless the caller's earlier reading is of this table, with its files read in the same way. */
    void requireAsPlanned(TableInfo planned) {
        if (info.created() != planned.created()) {
            throw changed(name(), "was moved or created again");
        }
        requireReadAlike(planned, info);
    }

    private void requireReadAlike(TableInfo earlier, TableInfo later) {
        if (TableKind.of(later) != TableKind.of(earlier)) {
            throw changed(name(), "was turned into another kind of table");
        }
        if (!later.storage().equals(earlier.storage())
                || !TableLayouts.readSettings(later).equals(TableLayouts.readSettings(earlier))) {
            throw changed(name(), "was moved or given another format");
        }
        List<Column> now = later.columns();
        if (!now.subList(0, Math.min(now.size(), earlier.columns().size())).equals(earlier.columns())) {
            throw changed(name(), "had its columns changed");
        }
    }

    /** Fails unless the run's figures are true of the table as it now is. Appended columns do no harm. */
    void requireSame(TableInfo current) {
        if (current.created() != info.created() || !state.get().describes(current)) {
            throw changed(name(), "was dropped and created again");
        }
        requireReadAlike(info, current);
        if (!knownWriters().contains(ParameterWriter.writerOf(current.parameters()))) {
            throw changed(name(), "was published from another store");
        }
    }

    /** Reads the table again, and fails unless it is the same. */
    TableInfo current() {
        TableInfo current = read();
        requireSame(current);
        return current;
    }

    /** Fails unless the metastore still has the same table. */
    void requireUnchanged() {
        requireSame(read());
    }

    private TableInfo read() {
        return metastore.table(name()).orElseThrow(() -> changed(name(), "was dropped"));
    }

    Statistics statisticsOf(TableInfo current) {
        return new Statistics(current.parameters(), columnRows());
    }

    /** The table as it now is, and its statistics. */
    record Current(TableInfo info, Statistics statistics) {}

    /** As {@link #current} and {@link #statisticsOf}, whose calls to the metastore it makes at the same time. */
    Current currentWithStatistics() {
        Background<Map<EngineName, Map<String, StoredColumn>>> rows = Background.start(this::columnRows);
        TableInfo current = current();
        return new Current(current, new Statistics(current.parameters(), rows.join()));
    }

    private Map<EngineName, Map<String, StoredColumn>> columnRows() {
        Map<EngineName, Map<String, StoredColumn>> rows = new EnumMap<>(EngineName.class);
        columns.tableEngines().forEach(engine -> rows.put(engine, columns.ofTable(engine)));
        return rows;
    }

    /** Changes the table's parameters, and fails unless it is the same table. */
    void edit(Consumer<Map<String, String>> change) {
        boolean exists = parameters.editTable((current, all) -> {
            requireSame(current);
            change.accept(all);
        });
        if (!exists) {
            throw changed(name(), "was dropped or renamed");
        }
    }

    /** Records that neither the token that the run found nor the run's own is a sign of another store. */
    void rememberWriters() {
        state.apply(known -> known.writersKnown(knownWriters()));
    }

    Set<String> knownWriters() {
        return Set.of(ParameterWriter.writerOf(info.parameters()), parameters.id());
    }
}
