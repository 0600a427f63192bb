package io.freshstats.report;

import io.freshstats.catalog.PublishedStatistics;
import io.freshstats.catalog.Table;
import io.freshstats.model.Background;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.Method;
import io.freshstats.model.TableName;
import io.freshstats.refresh.AnalysedSet;
import io.freshstats.store.History;
import io.freshstats.store.Store;
import io.freshstats.table.Counts;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;

/**
 * The statistics that a planner would read from the catalog. Where they are those that freshstats last published,
 * they come with what the catalog has no place for: the method, the NDV's range and some types' bounds.
 *
 * @param method absent unless the figures are the store's last published
 * @param computed when freshstats or Impala last wrote the figures
 */
public record TableReport(
        TableName table,
        OptionalLong rows,
        OptionalLong files,
        OptionalLong bytes,
        Optional<Method> method,
        Optional<Instant> computed,
        List<ColumnFigures> columns) {

    static TableReport read(Table table, Store store) {
        TableName name = table.describe().name();
        Background<Optional<Figures>> published = Background.start(() -> new History(store).latestFigures(name));
        PublishedStatistics view = table.statistics().read();
        Counts counts = view.counts();
        Optional<Figures> ours = published.join().filter(view::holds);
        List<ColumnFigures> held = view.columns();
        return new TableReport(
                name,
                counts.rows(),
                counts.files(),
                counts.bytes(),
                ours.map(Figures::method),
                view.computed(),
                ours.map(figures -> held.isEmpty() ? figures.columns() : inFull(held, figures))
                        .orElse(held));
    }

    /** The catalog's columns, each replaced by ours of the same name. */
    private static List<ColumnFigures> inFull(List<ColumnFigures> held, Figures ours) {
        Map<String, ColumnFigures> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        ours.columns().forEach(column -> byName.putIfAbsent(column.name(), column));
        return held.stream()
                .map(column -> byName.getOrDefault(column.name(), column))
                .toList();
    }

    /** With these columns alone. It fails on a name that the table lacks. */
    TableReport only(Table source, List<String> names) {
        Set<String> wanted = new HashSet<>();
        for (String name : names) {
            // A table's real columns can differ from those that its catalog lists.
            wanted.add(columns.stream()
                    .map(ColumnFigures::name)
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElseGet(() -> AnalysedSet.find(source.describe(), List.of(name))
                            .get(0)
                            .name()));
        }
        return new TableReport(
                table,
                rows,
                files,
                bytes,
                method,
                computed,
                columns.stream()
                        .filter(column -> wanted.contains(column.name()))
                        .toList());
    }
}
