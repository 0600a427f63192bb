package io.freshstats.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.InputFile;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;

/** Parquet tables of unusual shapes. */
final class Shapes {
    static final long HUGE_FILE_BYTES = 4_000_000_000L;

    private Shapes() {}

    private interface Folder {
        Path get() throws Exception;
    }

    private record Shape(String title, Folder folder) {}

    /** The folders of the named shapes, or of all if none is named, by their titles. */
    static Map<String, Path> generate(List<String> names) throws Exception {
        Map<String, Shape> shapes = shapes();
        Map<String, Path> folders = new LinkedHashMap<>();
        for (String name : names.isEmpty() ? shapes.keySet() : names) {
            Shape shape = Objects.requireNonNull(shapes.get(name), () -> "Choose among " + shapes.keySet());
            folders.put(shape.title(), shape.folder().get());
        }
        return folders;
    }

    private static Map<String, Shape> shapes() {
        Map<String, Shape> shapes = new LinkedHashMap<>();
        add(shapes, "wide", "1,000 columns", folder -> write(folder, 200_000, 4, 1_000, Shapes::mixed));
        add(shapes, "tiny", "20,000 files of 100 rows", Shapes::tinyFiles);
        add(
                shapes,
                "partitions",
                "2,000 partitions of 1,000 rows",
                folder -> Datasets.multiply(
                        Datasets.once("one-small-file", target -> write(target, 1_000, 1, 12, Shapes::mixed)),
                        folder,
                        2_000));
        add(shapes, "huge", "one file of 4 GB", Shapes::hugeFile);
        add(shapes, "nulls", "48 columns, 98% NULL", folder -> write(folder, 3_000_000, 8, 48, Shapes::sparse));
        add(
                shapes,
                "strings",
                "unique strings of 1 KiB",
                folder -> write(folder, 1_000_000, 8, 1, column -> {
                    return "concat(sha2(string(id), 512), repeat(md5(string(id)), 28))";
                }));
        add(
                shapes,
                "decimals",
                "128-bit decimals",
                folder -> write(folder, 6_000_000, 8, 2, column -> {
                    return "cast(cast(xxhash64(id) AS decimal(20,0)) * " + (column == 0 ? "0.000001" : "999983")
                            + " AS decimal(38,6))";
                }));
        add(
                shapes,
                "int96",
                "INT96 timestamps",
                folder -> write(folder, 6_000_000, 8, 2, column -> {
                    return "timestamp_micros(1600000000000000 + "
                            + (column == 0 ? "id * 1234567)" : "pmod(xxhash64(id), 100000000000000))");
                }));
        add(
                shapes,
                "zstd",
                "two years of lineitem in ZSTD",
                folder -> Datasets.rewrite(Datasets.lineitem(), 24, folder, "zstd"));
        shapes.put("duckdb", new Shape("lineitem written by DuckDB", Datasets::lineitemByDuckDb));
        return shapes;
    }

    private static void add(Map<String, Shape> shapes, String name, String title, Datasets.Generator generator) {
        shapes.put(name, new Shape(title, () -> Datasets.once("shape-" + name, generator)));
    }

    /** Integers, doubles and strings, each with 10 to 1,000,000 different values. */
    private static String mixed(int column) {
        String value = "pmod(xxhash64(id, " + column + "), " + (long) Math.pow(10, 1 + column / 4 % 6) + ")";
        return switch (column % 4) {
            case 0 -> "int(" + value + ")";
            case 1 -> value;
            case 2 -> value + " / 100.0d";
            default -> "concat('value ', " + value + ")";
        };
    }

    private static String sparse(int column) {
        return "if(pmod(xxhash64(" + column + ", id), 50) = 0, " + mixed(column) + ", NULL)";
    }

    /** Spark writes the files, with its default settings. Each column is an expression of the row's {@code id}. */
    private static void write(Path folder, long rows, int files, int columns, IntFunction<String> expression) {
        Peers.spark()
                .range(0, rows, 1, files)
                .selectExpr(IntStream.range(0, columns)
                        .mapToObj(column -> expression.apply(column) + " AS c" + column)
                        .toArray(String[]::new))
                .write()
                .parquet(folder.toString());
    }

    private static void tinyFiles(Path folder) throws Exception {
        Path few = Datasets.once("tiny-originals", target -> write(target, 20_000, 200, 12, Shapes::mixed));
        Datasets.multiply(few, folder, 100);
    }

    /** Lineitem's row groups, again and again. */
    private static void hugeFile(Path folder) throws Exception {
        List<Path> parts = Datasets.parquetFiles(Datasets.lineitem());
        LocalOutputFile file =
                new LocalOutputFile(Files.createDirectories(folder).resolve("data.parquet"));
        try (ParquetFileWriter writer =
                new ParquetFileWriter(file, schema(parts.get(0)), ParquetFileWriter.Mode.CREATE, 0, 0, 64, 64, true)) {
            writer.start();
            for (int next = 0; writer.getPos() < HUGE_FILE_BYTES; next++) {
                writer.appendFile(input(parts.get(next % parts.size())));
            }
            writer.end(Map.of());
        }
    }

    /** parquet-java's own local file is copied a byte at a time. */
    private static InputFile input(Path file) throws IOException {
        return HadoopInputFile.fromPath(new org.apache.hadoop.fs.Path(file.toUri()), new Configuration(false));
    }

    private static MessageType schema(Path file) throws IOException {
        try (ParquetFileReader reader = ParquetFileReader.open(input(file))) {
            return reader.getFileMetaData().getSchema();
        }
    }
}
