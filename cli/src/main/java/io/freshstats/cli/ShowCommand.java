package io.freshstats.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshstats.catalog.Table;
import io.freshstats.model.Json;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.refresh.RefreshResult.Scanned;
import io.freshstats.report.PartitionReport;
import io.freshstats.report.TableReading;
import io.freshstats.report.TableReport;
import io.freshstats.status.Freshness;
import io.freshstats.table.TableInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Print the statistics that the metastore holds for a table.")
final class ShowCommand extends BaseCommand {
    private static final int PARTITIONS_BY_DEFAULT = 30;

    @Parameters(paramLabel = "DB.TABLE", description = "The table.")
    private TableName name;

    @Option(
            names = "--partition",
            paramLabel = "EXPR",
            description = "List the partitions with this name, or that match this predicate, and not the last 30.")
    private List<String> expressions = List.of();

    @Option(names = "--all-partitions", description = "List every partition.")
    private boolean all;

    @Option(names = "--columns", paramLabel = "a,b", description = "Print only these columns.")
    private @Nullable List<String> columns;

    @Override
    int run(App app) {
        long started = System.nanoTime();
        TableReading whole = TableReading.read(name, app.trackedCatalog()::load, app.store());
        TableReading reading = columns == null ? whole : whole.only(Text.items(columns));
        Table loaded = reading.table();
        TableInfo table = loaded.describe();
        List<String> names = loaded.partitionNames();
        List<String> listed = expressions.isEmpty()
                ? names.stream()
                        .sorted()
                        .skip(all ? 0 : Math.max(0, names.size() - PARTITIONS_BY_DEFAULT))
                        .toList()
                : App.selectPartitions(table, names, expressions);
        List<PartitionReport> partitions = PartitionReport.read(loaded, listed);

        ObjectNode json = Json.MAPPER.valueToTree(reading.jsonForm());
        if (table.isPartitioned()) {
            json.put("partitionCount", names.size()).putPOJO("partitions", partitions);
        }
        json.putPOJO("scanned", Scanned.since(started, 0, 0));
        boolean held = reading.status().state() == Freshness.HELD;
        if (held) {
            json.put("held", true);
        }
        app.output().result(json, () -> {
            print(app.output(), reading.report(), partitions, names.size());
            if (held) {
                app.output().line(RollbackCommand.heldUntilReleased(name));
            } else {
                app.output().line(reading.status().describe());
            }
        });
        return Main.DONE;
    }

    private static void print(Output output, TableReport report, List<PartitionReport> partitions, int count) {
        StringBuilder line = new StringBuilder(report.table() + ": ");
        line.append(report.rows().isPresent() ? Text.count(report.rows().getAsLong(), "row") : "no row count");
        report.files().ifPresent(files -> line.append(", ").append(Text.count(files, "file")));
        report.bytes().ifPresent(bytes -> line.append(", ").append(Text.bytes(bytes)));
        output.line(line.toString());
        String age = report.computed()
                .map(time -> " "
                        + Text.duration(Duration.between(time, Instant.now()).abs()) + " ago")
                .orElse("");
        if (report.method().isPresent()) {
            output.line("Published by freshstats%s (%s)."
                    .formatted(age, report.method().get()));
        } else if (report.columns().isEmpty()
                && (report.rows().isEmpty() || report.computed().isEmpty())) {
            output.line("To compute its statistics: freshstats compute " + report.table());
        } else {
            output.line("Computed%s. These are not the figures of this store's last publication.".formatted(age));
        }
        new FiguresPrinter(output).columns(report.columns());
        if (!partitions.isEmpty()) {
            output.table(
                    List.of("Partition", "Rows", "Files", "Size"),
                    partitions.stream()
                            .map(partition -> List.of(
                                    partition.name(),
                                    partition.rows().isPresent() ? Text.number(partition.rows()) : "-",
                                    Text.number(partition.files()),
                                    FiguresPrinter.size(partition.bytes())))
                            .toList());
        }
        if (partitions.size() < count) {
            output.line(String.format(
                    Locale.ROOT, "%,d of %,d partitions. --all-partitions lists them all.", partitions.size(), count));
        }
    }
}
