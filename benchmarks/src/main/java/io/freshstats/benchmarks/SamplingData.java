package io.freshstats.benchmarks;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.Column;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Parquet tables with small row groups, so that a modest table has over 1,000 of them. */
final class SamplingData {
    static final int GROUP_ROWS = 2048;
    static final int SYNTHETIC_ROWS = 1100 * GROUP_ROWS;
    private static final int FILE_ROWS = 10 * GROUP_ROWS;

    private SamplingData() {}

    /**
     * A synthetic column.
     *
     * @param value SQL in terms of the row's number {@code i}, the count of rows {@code n}, and {@code u}, {@code v} and
     *     {@code w}, which are uniform between 0 and 1
     * @param sortedRun the values are sorted within runs of this many rows
     */
    record Shape(String name, String value, int sortedRun) {
        static Shape of(String name, String value) {
            return new Shape(name, value, 1);
        }

        static Shape sorted(String name, String value) {
            return new Shape(name, value, SYNTHETIC_ROWS);
        }
    }

    static Path lineitem() throws Exception {
        return tpch(TpchTable.LINE_ITEM, 0.5);
    }

    /** The same rows in the order of the month of shipping, so that dates drift and an order spans many blocks. */
    static Path lineitemByMonth() throws Exception {
        String query = "FROM " + Peers.parquetSource(lineitem())
                + " ORDER BY date_trunc('month', l_shipdate), l_orderkey, l_linenumber";
        return Datasets.once("sampling-lineitem-by-month", folder -> write(folder, query, FILE_ROWS, GROUP_ROWS));
    }

    static Path orders() throws Exception {
        return tpch(TpchTable.ORDERS, 1.5);
    }

    static Path storeSales() throws Exception {
        Table table = Table.STORE_SALES;
        String columns = Arrays.stream(table.getColumns())
                .map(column -> "'" + column.getName() + "': '" + type(column) + "'")
                .collect(Collectors.joining(", "));
        return Datasets.once(
                "sampling-store-sales",
                folder -> convert(
                        folder,
                        columns,
                        Results.constructResults(
                                table, Session.getDefaultSession().withTable(table)),
                        rows -> rows.get(0).stream()
                                .map(value -> Objects.toString(value, ""))
                                .collect(Collectors.joining("|"))));
    }

    static Path synthetic(List<Shape> shapes) throws Exception {
        String query = shapes.stream().map(SamplingData::query).collect(Collectors.joining(" POSITIONAL JOIN "));
        return Datasets.once(
                "sampling-" + Integer.toHexString(query.hashCode()),
                folder -> write(folder, "FROM " + query, FILE_ROWS, GROUP_ROWS));
    }

    /** Writes a query's rows, in their order, with DuckDB. */
    static void write(Path folder, String query, int fileRows, int groupRows) throws IOException, SQLException {
        Files.createDirectories(folder);
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            // Several threads would cut row groups where their own shares of the rows end.
            statement.execute("SET threads = 1");
            statement.execute("CREATE TABLE data AS " + query);
            long rows;
            try (ResultSet count = statement.executeQuery("SELECT count(*) FROM data")) {
                count.next();
                rows = count.getLong(1);
            }
            for (long first = 0; first < rows; first += fileRows) {
                statement.execute(String.format(
                        Locale.ROOT,
                        "COPY (FROM data WHERE rowid >= %d AND rowid < %d) TO %s (ROW_GROUP_SIZE %d)",
                        first,
                        first + fileRows,
                        Peers.quoted(folder + String.format(Locale.ROOT, "/%09d.parquet", first)),
                        groupRows));
            }
        }
    }

    /** A value with a literal in quotes keeps its type, and any other is a BIGINT. */
    private static String query(Shape shape) {
        String uniforms = Stream.of("u", "v", "w")
                .map(name -> "(hash(hash(i) || '" + shape.name() + name + "') // 4096 + 0.5) / 2 ** 52 AS " + name)
                .collect(Collectors.joining(", "));
        String rows = "SELECT i, " + SYNTHETIC_ROWS + " AS n, " + uniforms + " FROM range(" + SYNTHETIC_ROWS + ") t(i)";
        String value = shape.value().contains("'") ? shape.value() : "(" + shape.value() + ")::bigint";
        return "(SELECT " + value + " AS " + shape.name() + " FROM (" + rows + ") ORDER BY i // " + shape.sortedRun()
                + ", 1)";
    }

    private static <E extends TpchEntity> Path tpch(TpchTable<E> table, double scale) throws Exception {
        String columns = table.getColumns().stream()
                .map(column -> "'" + column.getColumnName() + "': '" + type(column) + "'")
                .collect(Collectors.joining(", "));
        return Datasets.once(
                "sampling-" + table.getTableName(),
                folder -> convert(folder, columns, table.createGenerator(scale, 1, 1), row -> {
                    String line = row.toLine();
                    return line.substring(0, line.lastIndexOf('|'));
                }));
    }

    private static <R> void convert(Path folder, String columns, Iterable<R> rows, Function<R, String> line)
            throws IOException, SQLException {
        Path text = Files.createDirectories(folder).resolve("rows.txt");
        try (Writer out = Files.newBufferedWriter(text)) {
            for (R row : rows) {
                out.append(line.apply(row)).append('\n');
            }
        }
        String source = "FROM read_csv(" + Peers.quoted(text.toString())
                + ", delim = '|', header = false, auto_detect = false, columns = {" + columns + "})";
        write(folder, source, FILE_ROWS, GROUP_ROWS);
        Files.delete(text);
    }

    private static String type(TpchColumn<?> column) {
        return switch (column.getType().getBase()) {
            case IDENTIFIER -> "bigint";
            case INTEGER -> "int";
            case DATE -> "date";
            case DOUBLE -> "decimal(12,2)";
            case VARCHAR -> "varchar";
        };
    }

    private static String type(Column column) {
        return column.getType().getScale().isPresent() ? "decimal(7,2)" : "bigint";
    }
}
