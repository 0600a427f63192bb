package io.freshstats.sample;

import static java.util.Objects.requireNonNull;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnFigures;
import io.freshstats.scan.AllOrNothing;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ScanTask;
import io.freshstats.summary.Summaries;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;

/** What the parts of a plan hold. */
final class Reading {
    private final Survey survey;
    private final Plan plan;
    private final Summaries[] groups;
    private final double[] groupBytes;
    private final Map<Column, TupleSketch> values = new HashMap<>();
    private final ConcurrentMap<Column, Integer> halvings = new ConcurrentHashMap<>();
    private final Map<Plan.Packing, Long> rowsByPacking = new HashMap<>();
    private final Map<Plan.Packing, Long> bytesByPacking = new HashMap<>();

    /** Of the blocks that were read on purpose, for all columns. */
    private Summaries certain;

    private Reading(Survey survey, Plan plan) {
        this.survey = survey;
        this.plan = plan;
        groups = new Summaries[plan.design().groups()];
        groupBytes = new double[groups.length];
        certain = Summaries.empty(survey.columns());
        Arrays.fill(groups, certain);
        for (int i = 0; i < survey.columns().size(); i++) {
            TupleSketch sketch = new TupleSketch(survey.columns().size());
            sketch.addAll(survey.footers().get(i).named(), Marks.NAMED);
            values.put(survey.columns().get(i), sketch);
        }
    }

    static Reading take(ScanRunner runner, Survey survey, Plan plan, Progress progress) {
        Reading reading = new Reading(survey, plan);
        List<Plan.Batch> batches = List.copyOf(plan.batches().keySet());
        List<ScanTask> tasks = new ArrayList<>();
        plan.batches().forEach((batch, splits) -> tasks.add(new ScanTask(batch.spec(), splits)));
        AllOrNothing<ValueScan.Result> collect =
                (task, result) -> reading.add(batches.get(task), tasks.get(task).bytes(), result);
        runner.run(new ValueScan(reading.halvings), tasks, progress, collect);
        return reading;
    }

    private void add(Plan.Batch batch, long bytes, ValueScan.Result result) {
        result.values().forEach((column, more) -> {
            TupleSketch sketch = requireNonNull(values.get(column));
            sketch.addAll(more, batch.marks());
            halvings.merge(column, sketch.halvings(), Math::max);
        });
        if (batch.marks() != Marks.CERTAIN) {
            int group = Marks.firstGroup(batch.marks());
            groups[group] = Summaries.merge(List.of(groups[group], result.summaries()));
            groupBytes[group] += (double) bytes;
        } else if (batch.spec().columns().equals(survey.columns())) {
            certain = Summaries.merge(List.of(certain, result.summaries()));
        }
        rowsByPacking.merge(batch.packing(), result.summaries().rows(), Long::sum);
        bytesByPacking.merge(batch.packing(), bytes, Long::sum);
    }

    Summaries summaries() {
        return Summaries.merge(List.of(groups));
    }

    /** A partition's rows: its footers' count, and for other files the rows that as many bytes held in the sample. */
    long rows(Survey.Partition partition) {
        long counted = 0;
        double scaled = 0;
        for (Part part : partition.parts()) {
            if (part.counted()) {
                counted += part.rows();
            } else {
                Plan.Packing packing = Plan.Packing.of(partition.spec(), part.split());
                scaled += part.weight()
                        * requireNonNull(rowsByPacking.get(packing))
                        / requireNonNull(bytesByPacking.get(packing));
            }
        }
        return counted + Math.round(scaled);
    }

    /** The evidence on each column that did not fail, for a table of this many rows. */
    Map<Column, ColumnSample> columns(long rows) {
        Summaries all = summaries();
        Summaries withCertain = Summaries.merge(List.of(all, certain));
        double[] byteShares =
                Arrays.stream(groupBytes).map(read -> read / plan.drawnFrom()).toArray();
        Map<Column, ColumnSample> samples = new HashMap<>();
        for (int i = 0; i < survey.columns().size(); i++) {
            Column column = survey.columns().get(i);
            if (requireNonNull(all.columns().get(column)).failure().isEmpty()) {
                double[] groupValues = Arrays.stream(groups)
                        .mapToDouble(group -> (double)
                                (group.rows() - figures(group, column).nulls().orElseThrow()))
                        .toArray();
                ColumnSample.Read read = new ColumnSample.Read(
                        all.rows(),
                        figures(all, column),
                        withCertain.rows(),
                        figures(withCertain, column),
                        requireNonNull(values.get(column)),
                        groupValues,
                        byteShares);
                samples.put(column, new ColumnSample(rows, survey.footers().get(i), plan.design(), read));
            }
        }
        return samples;
    }

    private static ColumnFigures figures(Summaries summaries, Column column) {
        return requireNonNull(summaries.columns().get(column)).figures(column, summaries.rows());
    }
}
