package io.freshstats.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.freshstats.catalog.Table;
import io.freshstats.model.TableName;
import io.freshstats.status.Freshness;
import io.freshstats.status.Statuses;
import io.freshstats.status.TableStatus;
import io.freshstats.store.Store;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * A table's statistics beside its state, for {@code show}, the API and the status page. The statistics are never older
 * than the refresh that the state tells of, so whoever waits for {@code fresh} gets that refresh's figures.
 */
public record TableReading(Table table, TableReport report, TableStatus status) {
    /** The report's fields and the state's, as one JSON object. */
    public record JsonForm(
            @JsonUnwrapped TableReport report, Freshness state, String reason, Optional<String> remedy) {}

    /** Reads the state while the catalog answers, and asks the catalog again if a refresh has ended meanwhile. */
    public static TableReading read(TableName name, Function<TableName, Table> catalog, Store store) {
        Instant began = Instant.ofEpochMilli(store.now());
        Table table = catalog.apply(name);
        Function<Table, TableStatus> state = new Statuses(store).beginReading(name);
        TableReport report = TableReport.read(table, store);
        TableStatus status = state.apply(table);
        if (status.refreshed().map(began::isAfter).orElse(true)) {
            return new TableReading(table, report, status);
        }
        Table refreshed = catalog.apply(name);
        return new TableReading(refreshed, TableReport.read(refreshed, store), state.apply(refreshed));
    }

    /** With these columns alone. It fails on a name that the table lacks. */
    public TableReading only(List<String> columns) {
        return new TableReading(table, report.only(table, columns), status);
    }

    public JsonForm jsonForm() {
        return new JsonForm(report, status.state(), status.reason(), status.remedy());
    }
}
