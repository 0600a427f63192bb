package io.freshstats.benchmarks;

import io.freshstats.model.Text;
import io.freshstats.scan.ScanTask;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Parquet tables of unusual shapes, beside DuckDB. Arguments choose among the shapes; the default is all. */
public final class ShapesBenchmark {
    private ShapesBenchmark() {}

    public static void main(String[] args) throws Exception {
        Map<String, Path> folders = Shapes.generate(List.of(args));
        Timing.header("Shape", "Size", "freshstats, s", "DuckDB, s", "Times as long");
        folders.forEach((title, folder) -> {
            long bytes = FolderScan.of(folder).tasks().stream()
                    .mapToLong(ScanTask::bytes)
                    .sum();
            int runs = bytes < Shapes.HUGE_FILE_BYTES ? 3 : 1;
            List<Double> seconds = List.copyOf(Race.run(folder, List.of(Race.THREADS, Race.DUCKDB), runs, runs)
                    .values());
            Timing.row(title, Text.bytes(bytes), seconds.get(0), seconds.get(1), seconds.get(1) / seconds.get(0));
        });
    }
}
