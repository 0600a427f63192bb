package io.freshstats.audit;

import io.freshstats.audit.AuditReport.Fix;
import io.freshstats.audit.AuditReport.Omission;
import io.freshstats.catalog.Catalog;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import io.freshstats.model.TablePattern;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Finds wrong statistics from the catalog, the file listings and the store. It reads no data and writes nothing. */
public final class Auditor {
    private static final int TABLES_AT_ONCE = 4;

    static final Comparator<Finding> WORST_FIRST = Comparator.comparing(Finding::severity)
            .thenComparing(Finding::rule)
            .thenComparingDouble(finding -> -finding.drift().orElse(0));

    private final Catalog catalog;
    private final Store store;
    private final Function<TableName, RefreshOptions> options;

    public Auditor(Catalog catalog, Store store, Function<TableName, RefreshOptions> options) {
        this.catalog = catalog;
        this.store = store;
        this.options = options;
    }

    /**
     * A table that cannot be examined does not stop the others, but a catalog or store that is down does.
     *
     * @param patterns those that chose the tables. What they cover and freshstats cannot name is reported as skipped.
     */
    public AuditReport audit(List<TableName> tables, List<TablePattern> patterns) {
        return audit(tables, patterns, false);
    }

    /** The audit of a sweep. An empty table or partition needs no figures, as {@code serve} leaves it without any. */
    public AuditReport sweep(List<TableName> tables, List<TablePattern> patterns) {
        return audit(tables, patterns, true);
    }

    private AuditReport audit(List<TableName> tables, List<TablePattern> patterns, boolean sweep) {
        List<TableAudit> results = new ArrayList<>();
        List<Omission> skipped =
                new ArrayList<>(patterns.isEmpty() ? List.of() : Omission.unnameable(catalog, patterns));
        List<Omission> failed = new ArrayList<>();
        ExecutorService pool = Executors.newFixedThreadPool(TABLES_AT_ONCE);
        try {
            List<Future<Optional<TableAudit>>> audits = tables.stream()
                    .map(name -> pool.submit(() -> audit(name, sweep)))
                    .toList();
            for (int i = 0; i < tables.size(); i++) {
                TableName name = tables.get(i);
                try {
                    audits.get(i).get().ifPresent(result -> {
                        results.add(result);
                        result.failure().ifPresent(cause -> failed.add(new Omission(name, cause)));
                    });
                } catch (ExecutionException e) {
                    Kind kind = e.getCause() instanceof FreshstatsException known ? known.kind() : Kind.FAILED;
                    if (kind == Kind.UNAVAILABLE) {
                        // Either throws again, or shows that only this table's file system is down.
                        catalog.ping();
                        store.ping();
                    }
                    (kind == Kind.UNSUPPORTED ? skipped : failed)
                            .add(new Omission(name, FreshstatsException.describe(e)));
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new FreshstatsException(Kind.UNAVAILABLE, "The audit was interrupted.", e);
        } finally {
            pool.shutdownNow();
        }
        return new AuditReport(
                results.stream().map(TableAudit::examination).toList(),
                results.stream().flatMap(result -> result.findings().stream()).toList(),
                skipped,
                failed,
                fixes(results));
    }

    private Optional<TableAudit> audit(TableName name, boolean sweep) {
        return catalog.find(name).map(table -> TableAudit.of(table, store, options.apply(name), sweep));
    }

    /** Among tables whose worst findings are alike, the larger does more harm. */
    private static List<Fix> fixes(List<TableAudit> results) {
        return results.stream()
                .filter(result ->
                        !result.examination().held() && result.worstFixable().isPresent())
                .sorted(Comparator.comparing(
                                (TableAudit result) -> result.worstFixable().orElseThrow(), WORST_FIRST)
                        .thenComparingLong(result -> -result.bytes()))
                .map(result -> new Fix(result.examination().table(), result.backlog()))
                .toList();
    }
}
