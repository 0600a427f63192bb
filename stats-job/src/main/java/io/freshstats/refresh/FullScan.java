package io.freshstats.refresh;

import io.freshstats.catalog.TableFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.Method;
import io.freshstats.model.Text;
import io.freshstats.plan.ListedPartition;
import io.freshstats.plan.Listings;
import io.freshstats.plan.PartitionPlan;
import io.freshstats.plan.Planner.Reuse;
import io.freshstats.publish.PartitionFigures;
import io.freshstats.refresh.RefreshResult.Next;
import io.freshstats.store.SampleState;
import io.freshstats.store.SegmentSums;
import io.freshstats.store.StoredPartition;
import io.freshstats.store.StoredPartition.Unpublished;
import io.freshstats.store.StoredTable;
import io.freshstats.store.TableState;
import io.freshstats.summary.Summaries;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** Gets exact figures by scanning the backlog, and merging the result with the stored summaries. */
final class FullScan implements Measurement {
    /** How often a partition whose files keep changing is listed and scanned before the refresh gives up on it. */
    private static final int PASSES = 4;

    private final TrackedTable table;
    private final PartitionScope scope;
    private final Backlog backlog;
    private final SegmentScanner scanner;
    private final RefreshPolicy policy;
    private final ResultBuilder result;

    /** The partitions that changed after this pass scanned them, and are held back. */
    private final Set<String> moved = new HashSet<>();

    /** The partitions that only gained files after the last pass scanned them, and are published as scanned. */
    private final Set<String> growing = new HashSet<>();

    private int pass;
    private int earlierFailures;
    private boolean inTime;

    FullScan(
            TrackedTable table,
            PartitionScope scope,
            Backlog backlog,
            SegmentScanner scanner,
            RefreshPolicy policy,
            ResultBuilder result) {
        this.table = table;
        this.scope = scope;
        this.backlog = backlog;
        this.scanner = scanner;
        this.policy = policy;
        this.result = result;
    }

    @Override
    public Size measure() {
        pass++;
        moved.clear();
        earlierFailures = scanner.failures();
        inTime = backlog.workOff(scanner);
        StoredTable.Totals totals = table.stored().totals();
        return new Size(totals.files(), totals.bytes());
    }

    @Override
    public List<String> unpublished() {
        return table.stored().unpublishedNames();
    }

    /** A partition under a stream of loads has gained files at every look, so the last pass accepts that. */
    @Override
    public void confirm(Listings.Batch listedAgain, Consumer<List<PartitionFigures>> publisher) {
        table.recordUnlisted(listedAgain, result);
        List<ListedPartition> ready = new ArrayList<>(listedAgain.where(ListedPartition::isSummarised));
        List<ListedPartition> changed = listedAgain.where(partition -> !partition.isSummarised());
        for (PartitionPlan plan : table.planner(policy.segmentBytes()).plan(changed, Reuse.EXACT)) {
            ListedPartition partition = plan.partition();
            if (pass == PASSES
                    && plan.obsolete().isEmpty()
                    && partition.stored().orElseThrow().unpublished() != Unpublished.LOST_FILES) {
                growing.add(partition.name());
                ready.add(partition);
            } else {
                moved.add(partition.name());
                table.writer().markPending(List.of(partition.name()), plan.cause());
            }
        }
        publisher.accept(figuresOf(table, ready));
        table.writer().markPublished(ready.stream().map(ListedPartition::name).toList());
        table.writer().commit();
    }

    /** The partitions' figures as the store has them. */
    static List<PartitionFigures> figuresOf(TrackedTable table, List<ListedPartition> partitions) {
        return partitions.stream().map(partition -> figuresOf(table, partition)).toList();
    }

    private static PartitionFigures figuresOf(TrackedTable table, ListedPartition partition) {
        StoredPartition stored = partition.stored().orElseThrow();
        // For files that we meet for the first time, a row count other than ours is the only sign of a change.
        boolean filesChanged = stored.unpublished().compareTo(Unpublished.NEW_FILES) >= 0
                || partition.info().counts().rows().stream().anyMatch(rows -> rows != stored.rows());
        return new PartitionFigures(
                partition.info(),
                stored.rows(),
                stored.files(),
                stored.bytes(),
                filesChanged,
                Method.FULL,
                () -> table.orEmpty(table.stored().summaries(partition.name())).figures());
    }

    @Override
    public Optional<Next> endPass() {
        boolean settled = moved.isEmpty() && growing.isEmpty();
        if (!inTime && (!settled || table.stored().totals().pending() > 0)) {
            return Optional.of(Next.BACKFILL);
        }
        // A scan also fails when a file vanishes or grows, so a failure earns one more listing.
        if (pass < PASSES && (!settled || scanner.failures() > earlierFailures)) {
            return Optional.empty();
        }
        if (policy.leavesWorkForLater()) {
            return Optional.of(settled ? Next.NOTHING : Next.RECHECK);
        }
        moved.forEach(name ->
                result.partitionFailed(name, "Its files kept being replaced. Run again when the load has ended."));
        if (!growing.isEmpty()) {
            result.note("Files kept arriving in %s, and the latest are not counted. Run again when the load has ended."
                    .formatted(table.info().name()));
        }
        return Optional.of(Next.NOTHING);
    }

    @Override
    public Optional<TableFigures> conclude() {
        StoredTable.Totals totals = table.stored().totals();
        // The next refresh must look at these again, whichever partitions it is asked for.
        table.writer().markPending(growing, Unpublished.NEW_FILES);
        if (totals.pending() > 0) {
            if (scope.isPartial()) {
                result.note(
                        "Only the named partitions' figures are up to date. The table's totals need %s: run freshstats compute %s"
                                .formatted(
                                        Text.count(totals.pending(), "more partition"),
                                        table.info().name()));
            }
            return Optional.empty();
        }
        if (totals.uncountedDeletes() > 0) {
            result.note("The figures still count about %s. To count exactly now, run: freshstats compute %s"
                    .formatted(
                            Text.count(totals.uncountedDeletes(), "deleted row"),
                            table.info().name()));
        }
        Summaries all =
                table.orEmpty(table.writer().total()).only(table.definition().analysed());
        ValueNotes.readByPosition(all).forEach(result::note);
        result.columnsFailed(all.failures());
        Figures figures = new Figures(all.rows(), totals.files(), totals.bytes(), Method.FULL, all.figures());
        return Optional.of(
                new TableFigures(figures, Optional.of(all), new SegmentSums(table.stored())::rowsByPartition));
    }

    @Override
    public TableState published(TableState state) {
        boolean distributions = table.definition().kinds().values().stream()
                .anyMatch(kinds -> !Collections.disjoint(kinds, AnalysedSet.DISTRIBUTION));
        return state.changeCoverage(coverage -> coverage.completed(distributions))
                .changeSampling(replaced -> SampleState.NONE);
    }
}
