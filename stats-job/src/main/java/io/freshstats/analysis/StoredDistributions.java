package io.freshstats.analysis;

import io.freshstats.model.Figures;
import io.freshstats.model.Method;
import io.freshstats.refresh.AnalysedSet;
import io.freshstats.store.DamagedStoreException;
import io.freshstats.store.SegmentSums;
import io.freshstats.store.StoredTable;
import io.freshstats.summary.Summaries;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The distributions that the store keeps of a whole table, as of its last refresh. Finding them reads no data.
 *
 * @param figures of the columns that have a distribution
 */
public record StoredDistributions(Figures figures, List<ColumnDistribution> columns) {
    /** Absent unless the summaries cover every partition, and some column has a distribution. */
    public static Optional<StoredDistributions> of(StoredTable table) {
        if (!table.state().coverage().distributions()) {
            return Optional.empty();
        }
        StoredTable.Totals totals = table.totals();
        if (totals.pending() > 0) {
            return Optional.empty();
        }
        try {
            return new SegmentSums(table)
                    .sumOfAll(UnaryOperator.identity())
                    .map(StoredDistributions::withDistributions)
                    .map(all -> new StoredDistributions(
                            new Figures(all.rows(), totals.files(), totals.bytes(), Method.FULL, all.figures()),
                            ColumnDistribution.of(all)));
        } catch (DamagedStoreException repairedByTheNextRefresh) {
            return Optional.empty();
        }
    }

    private static Summaries withDistributions(Summaries all) {
        return all.only(all.columns().entrySet().stream()
                .filter(column -> !Collections.disjoint(column.getValue().kinds(), AnalysedSet.DISTRIBUTION))
                .map(Map.Entry::getKey)
                .toList());
    }

    public List<Drawing> drawings() {
        return columns.stream().map(column -> Drawing.of(figures, column)).toList();
    }

    /** For each column with a frequent value, by its name in lower case, the share of all rows that the top one has. */
    public Map<String, Double> topValueShares() {
        Map<String, Double> shares = new HashMap<>();
        columns.forEach(column -> column.frequent().stream()
                .findFirst()
                .ifPresent(top ->
                        shares.put(column.name().toLowerCase(Locale.ROOT), (double) top.count() / figures.rows())));
        return shares;
    }
}
