package io.freshstats.benchmarks;

import io.freshstats.model.ColumnFigures;
import io.freshstats.sample.Sample;
import io.freshstats.sample.Sampler;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ScanTask;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** The error of sampled NDVs against DuckDB's exact counts, over ten seeds. An argument gives another percentage. */
public final class SamplingAccuracyBenchmark {
    private static final int SEEDS = 10;
    private static final int FEWEST_BLOCKS = 1000;

    private SamplingAccuracyBenchmark() {}

    private record Trial(long truth, long ndv, ColumnFigures.Range range) {
        double ratio() {
            return (double) ndv / truth;
        }

        double error() {
            return Math.max(ratio(), 1 / ratio());
        }

        boolean held() {
            return range.low() <= truth && truth <= range.high();
        }

        double width() {
            return (double) range.high() / range.low();
        }
    }

    public static void main(String[] args) throws Exception {
        double percent = args.length == 0 ? 10 : Double.parseDouble(args[0]);
        Map<String, List<Trial>> tables = new LinkedHashMap<>();
        Timing.header("Column", "Exact NDV", "Least ratio", "Greatest ratio", "Ranges that held", "Median high / low");
        tables.put("TPC-H lineitem", trials(SamplingData.lineitem(), percent));
        tables.put("TPC-H lineitem, by month", trials(SamplingData.lineitemByMonth(), percent));
        tables.put("TPC-H orders", trials(SamplingData.orders(), percent));
        tables.put("TPC-DS store_sales", trials(SamplingData.storeSales(), percent));
        tables.put("Sorted, shuffled and Zipf", trials(SamplingData.synthetic(SamplingShapes.BASIC), percent));
        tables.put(
                "All of the above",
                tables.values().stream().flatMap(List::stream).toList());
        tables.put("Hard cases", trials(SamplingData.synthetic(SamplingShapes.HARD), percent));
        tables.put("Held out", trials(SamplingData.synthetic(HeldOutShapes.ALL), percent));

        System.out.println();
        Timing.header(
                "Columns",
                "Estimates",
                "Median error",
                "95th percentile",
                "Worst",
                "Ranges that held, %",
                "Median high / low");
        tables.forEach((name, trials) -> Timing.row(
                name,
                trials.size(),
                quantile(trials, Trial::error, 0.5),
                quantile(trials, Trial::error, 0.95),
                quantile(trials, Trial::error, 1),
                100.0 * trials.stream().filter(Trial::held).count() / trials.size(),
                quantile(trials, Trial::width, 0.5)));
    }

    /** Samples a table with each seed, and prints a row for each column. */
    private static List<Trial> trials(Path folder, double percent) throws SQLException {
        long blocks = count("SELECT count(*) FROM parquet_metadata(" + Peers.quoted(folder + "/*.parquet")
                + ") WHERE column_id = 0");
        if (blocks < FEWEST_BLOCKS) {
            throw new IllegalStateException(folder + " has only " + blocks + " row groups");
        }
        List<ScanTask> tasks = FolderScan.of(folder).tasks();
        Map<String, List<ColumnFigures>> columns = new LinkedHashMap<>();
        try (ScanRunner runner = FolderScan.threads()) {
            for (int seed = 1; seed <= SEEDS; seed++) {
                new Sampler(runner)
                        .estimate(tasks, new Sample(percent, seed), Map.of(), Progress.NONE)
                        .figures()
                        .columns()
                        .forEach(column -> columns.computeIfAbsent(column.name(), name -> new ArrayList<>())
                                .add(column));
            }
        }
        List<Trial> all = new ArrayList<>();
        for (Map.Entry<String, List<ColumnFigures>> column : columns.entrySet()) {
            long truth = count("SELECT count(DISTINCT " + column.getKey() + ") FROM " + Peers.parquetSource(folder));
            List<Trial> trials = column.getValue().stream()
                    .map(figures -> new Trial(
                            truth,
                            figures.ndv().orElseThrow(),
                            figures.ndvRange().orElseThrow()))
                    .toList();
            Timing.row(
                    column.getKey(),
                    truth,
                    quantile(trials, Trial::ratio, 0),
                    quantile(trials, Trial::ratio, 1),
                    trials.stream().filter(Trial::held).count(),
                    quantile(trials, Trial::width, 0.5));
            all.addAll(trials);
        }
        return all;
    }

    private static long count(String query) throws SQLException {
        return (Long) Peers.duckDb(query).get(0);
    }

    private static double quantile(List<Trial> trials, ToDoubleFunction<Trial> figure, double share) {
        double[] sorted = trials.stream().mapToDouble(figure).sorted().toArray();
        return sorted[(int) Math.ceil(share * (sorted.length - 1))];
    }
}
