package io.freshstats.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshstats.cli.Main;
import io.freshstats.model.Json;
import io.freshstats.sql.Script;
import io.freshstats.sql.ScriptFiles;
import io.freshstats.sql.Token;
import io.freshstats.testbed.Checkout;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.Scratch;
import io.freshstats.testbed.Warehouse;
import io.trino.tpcds.Table;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;

/**
 * Times {@code freshstats hints --explain} on 1,000 statements against a real metastore, as a fresh process, beside a
 * fresh process that only parses them with JSqlParser. The statements are TPC-H's queries in turn, and then those of
 * each file or folder that is named, which may use the tables of TPC-H and TPC-DS.
 */
public final class HintsBenchmark {
    private static final int STATEMENTS = 1000;
    private static final int RUNS = 3;

    private HintsBenchmark() {}

    /** The peer: it parses each line of a file. */
    public static final class ParseOnly {
        private ParseOnly() {}

        public static void main(String[] arguments) throws IOException {
            int refused = 0;
            for (String statement : Files.readAllLines(Path.of(arguments[0]))) {
                try {
                    CCJSqlParserUtil.newParser(statement).Statement();
                } catch (ParseException e) {
                    refused++;
                }
            }
            System.out.println(refused);
        }
    }

    public static void main(String[] arguments) throws Exception {
        Map<String, List<String>> workloads = new LinkedHashMap<>(Map.of("TPC-H", tpchQueries()));
        for (String name : arguments) {
            workloads.put(
                    name,
                    ScriptFiles.find(List.of(Path.of(name))).stream()
                            .map(ScriptFiles::read)
                            .toList());
        }
        try (Scratch folder = new Scratch("hints");
                MetastoreServer metastore = MetastoreServer.start(MetastoreServer.Version.HMS3);
                Warehouse warehouse = new Warehouse(metastore.uri(), folder.path())) {
            List<String> shared = List.of(
                    "--metastore",
                    metastore.uri(),
                    "--store",
                    folder.resolve("store.db").toString());
            tables().forEach((table, columns) -> compute(warehouse, table, columns, shared));
            Timing.header(
                    "1,000 statements of", "Joins estimated", "Findings", "hints (s)", "JSqlParser alone (s)", "Ratio");
            for (Map.Entry<String, List<String>> workload : workloads.entrySet()) {
                Path script = Files.write(folder.resolve("workload.sql"), repeat(workload.getValue()));
                Path result = folder.resolve("result.json");
                List<String> hints =
                        new ArrayList<>(List.of(Checkout.launcher().toString(), "hints", script.toString()));
                hints.addAll(List.of("--explain", "--json", "--executors", "20", "--database", warehouse.database()));
                hints.addAll(shared);
                List<String> parse = List.of(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        ParseOnly.class.getName(),
                        script.toString());
                Map<String, Timing.Work> contenders = new LinkedHashMap<>();
                contenders.put("hints", () -> run(hints, result));
                contenders.put("parser", () -> run(parse, folder.resolve("refused.txt")));
                List<Double> times =
                        List.copyOf(Timing.medians(contenders, 0, RUNS).values());
                JsonNode advice = Json.read(Files.readString(result), JsonNode.class);
                Timing.row(
                        workload.getKey(),
                        (long) advice.findValues("prediction").size(),
                        (long) advice.get("findings").size(),
                        times.get(0),
                        times.get(1),
                        times.get(0) / times.get(1));
            }
        }
    }

    private static List<String> tpchQueries() throws IOException {
        List<String> queries = new ArrayList<>();
        for (int number = 1; number <= 22; number++) {
            try (InputStream text = TpchTable.class.getResourceAsStream("queries/q" + number + ".sql")) {
                queries.add(new String(text.readAllBytes(), UTF_8));
            }
        }
        return queries;
    }

    private static List<String> repeat(List<String> scripts) {
        List<String> statements = new ArrayList<>();
        scripts.forEach(script ->
                Script.read(script, Map.of(), statement -> statements.add(Token.join(statement.tokens()) + ";")));
        return IntStream.range(0, STATEMENTS)
                .mapToObj(index -> statements.get(index % statements.size()))
                .toList();
    }

    /** Both benchmarks have a table called customer, which gets the columns of both. */
    private static Map<String, List<String>> tables() {
        Map<String, List<String>> tables = new LinkedHashMap<>();
        for (TpchTable<?> table : TpchTable.getTables()) {
            table.getColumns()
                    .forEach(column -> tables.computeIfAbsent(table.getTableName(), name -> new ArrayList<>())
                            .add(column.getColumnName()));
        }
        for (Table table : Table.getBaseTables()) {
            Arrays.stream(table.getColumns())
                    .forEach(column -> tables.computeIfAbsent(table.getName(), name -> new ArrayList<>())
                            .add(column.getName()));
        }
        return tables;
    }

    /** The time depends on there being statistics, and not on what they are. */
    private static void compute(Warehouse warehouse, String table, List<String> columns, List<String> options) {
        warehouse.createTable(
                table, columns.stream().map(column -> column + " bigint").collect(Collectors.joining(", ")), "");
        String values = columns.stream().map(column -> "range AS " + column).collect(Collectors.joining(", "));
        warehouse.writeParquet(
                table, "", "a.parquet", "SELECT " + values + " FROM range(" + 100 * columns.size() + ")");
        List<String> command = new ArrayList<>(List.of("compute", warehouse.name(table)));
        command.addAll(options);
        StringWriter output = new StringWriter();
        if (Main.run(command, Map.of(), new PrintWriter(output), new PrintWriter(output)) != 0) {
            throw new IllegalStateException(output.toString());
        }
    }

    private static void run(List<String> command, Path output) throws IOException, InterruptedException {
        int exit = new ProcessBuilder(command)
                .redirectOutput(output.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start()
                .waitFor();
        if (exit != 0 && exit != 3) {
            throw new IllegalStateException(command.get(0) + " ended with exit code " + exit);
        }
    }
}
