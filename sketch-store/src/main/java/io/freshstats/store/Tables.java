package io.freshstats.store;

import io.freshstats.model.Json;
import io.freshstats.model.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;

/** The tables that the store keeps summaries for. */
public final class Tables {
    private final Store store;

    Tables(Store store) {
        this.store = store;
    }

    /**
     * How a tracked table stands.
     *
     * @param refreshed when a refresh last left the table's totals true; absent before the first
     * @param unfinished whether a refresh is under way or was cut short
     */
    public record Overview(TableName name, Optional<Instant> refreshed, boolean unfinished) {}

    /** Every tracked table, by name. */
    public List<Overview> list() {
        return store.read(handle -> handle.createQuery(
                        "SELECT name, COALESCE(refreshed, 0), unfinished FROM tracked_table ORDER BY name")
                .map((row, context) -> overview(row))
                .list());
    }

    /**
     * How far the store's summaries of a table have come.
     *
     * @param leased whether some process is working on the table now
     * @param outstanding how many partitions are yet to be scanned or published
     * @param uncountedDeletes about how many deleted rows the figures still count
     */
    public record Standing(
            Overview overview, boolean leased, boolean sampled, long outstanding, long uncountedDeletes) {}

    public List<Standing> standings() {
        return standings(Optional.empty());
    }

    public Optional<Standing> standing(TableName table) {
        return standings(Optional.of(table)).stream().findFirst();
    }

    /** Each subquery has an index of the few rows that match it. Only a state that mentions a sample is parsed. */
    private List<Standing> standings(Optional<TableName> table) {
        return store.read(handle -> handle.createQuery("""
                        SELECT name, COALESCE(refreshed, 0), unfinished,
                          (SELECT COUNT(*) FROM lease WHERE table_name = tracked.name AND expires > :now),
                          CASE WHEN state LIKE '%"sample"%' THEN state END,
                          (SELECT COUNT(*) FROM tracked_partition WHERE table_id = tracked.id AND digest IS NULL)
                            + (SELECT COUNT(digest) FROM tracked_partition WHERE table_id = tracked.id AND unpublished > 0),
                          (SELECT COALESCE(SUM(uncounted_deletes), 0) FROM tracked_partition
                           WHERE table_id = tracked.id AND uncounted_deletes > 0)
                        FROM tracked_table tracked
                        """ + (table.isPresent() ? "WHERE name = :table" : ""))
                .bind("now", store.now(handle))
                .bind("table", table.map(TableName::toString).orElse(""))
                .map((row, context) -> new Standing(
                        overview(row),
                        row.getInt(4) > 0,
                        Optional.ofNullable(row.getString(5))
                                .flatMap(state -> Json.read(state, TableState.class)
                                        .sampling()
                                        .last())
                                .isPresent(),
                        row.getLong(6),
                        row.getLong(7)))
                .list());
    }

    private static Overview overview(ResultSet row) throws SQLException {
        return new Overview(
                TableName.parse(row.getString(1)),
                Optional.of(row.getLong(2)).filter(time -> time > 0).map(Instant::ofEpochMilli),
                row.getInt(3) != 0);
    }

    public List<TableName> unfinished() {
        return list().stream().filter(Overview::unfinished).map(Overview::name).toList();
    }

    public Optional<StoredTable> find(TableName name) {
        return store.read(handle -> handle.select(
                        "SELECT id, identity, state FROM tracked_table WHERE name = ?", name.toString())
                .map((row, context) -> new StoredTable(
                        store, row.getLong(1), row.getString(2), Json.read(row.getString(3), TableState.class)))
                .findOne());
    }

    /** What is kept of the table with this identity, and not of an earlier one under its name. */
    public Optional<StoredTable> find(TableName name, String identity) {
        return find(name).filter(found -> found.identity().equals(identity));
    }

    /** Opens the leased table for writing. One that is new, or has another identity, starts with nothing. */
    public TableWriter open(Lease lease, String identity) {
        StoredTable table = find(lease.table(), identity).orElseGet(() -> create(lease, identity));
        return new TableWriter(table, lease);
    }

    private StoredTable create(Lease lease, String identity) {
        TableState state = TableState.NEW;
        long id = lease.write(handle -> {
            delete(handle, lease.table());
            return handle.select(
                            "INSERT INTO tracked_table (name, identity, state) VALUES (?, ?, ?) RETURNING id",
                            lease.table().toString(),
                            identity,
                            Json.write(state))
                    .mapTo(Long.class)
                    .one();
        });
        return new StoredTable(store, id, identity, state);
    }

    /** Removes the table's summaries, its analysed set, and its conditions but for a hold. The caller holds its lease. */
    public void forget(TableName name) {
        store.write(handle -> delete(handle, name)
                + handle.execute(
                        "DELETE FROM table_condition WHERE table_name = ? AND fact <> 'HELD'", name.toString()));
    }

    private static int delete(Handle handle, TableName name) {
        return handle.execute("DELETE FROM tracked_table WHERE name = ?", name.toString());
    }

    /** Copies what is kept of one table into an empty store. The caller holds its lease. */
    public void copy(TableName name, Store target) {
        find(name)
                .ifPresent(table -> target.write(to -> {
                    copyRows(to, "tracked_table", "id", table.id());
                    for (String child : List.of("tracked_partition", "segment", "rollup_node")) {
                        copyRows(to, child, "table_id", table.id());
                    }
                    return 0;
                }));
    }

    private void copyRows(Handle to, String sqlTable, String key, long id) {
        store.read(from -> {
            // PostgreSQL's driver streams only inside a transaction, which in SQLite would lock out other writers.
            if (store.isPostgres()) {
                from.useTransaction(streaming -> copyRows(streaming, to, sqlTable, key, id));
            } else {
                copyRows(from, to, sqlTable, key, id);
            }
            return 0;
        });
    }

    private static void copyRows(Handle from, Handle to, String sqlTable, String key, long id) {
        from.select("SELECT * FROM " + sqlTable + " WHERE " + key + " = ?", id)
                .setFetchSize(64)
                .mapToMap()
                .forEach((Map<String, Object> row) -> to.createUpdate("INSERT INTO %s (%s) VALUES (%s)"
                                .formatted(
                                        sqlTable,
                                        String.join(", ", row.keySet()),
                                        row.keySet().stream()
                                                .map(column -> ":" + column)
                                                .collect(Collectors.joining(", "))))
                        .bindMap(row)
                        .execute());
    }
}
