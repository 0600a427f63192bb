package io.freshstats.cli;

import static io.freshstats.model.FreshstatsException.usage;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshstats.catalog.Table;
import io.freshstats.cli.PatternRun.TableOutcome;
import io.freshstats.hints.WorkloadColumns;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.publish.PublishResult;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.sample.Sample;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compute", description = "Scan what has changed in one table or many, and publish the statistics.")
final class ComputeCommand extends BaseCommand {
    @Parameters(
            paramLabel = "DB.TABLE",
            arity = "0..1",
            description = "The table, or a pattern such as 'sales.*'. Optional with --columns-from.")
    private @Nullable TableArgument table;

    @Option(
            names = "--partition",
            paramLabel = "EXPR",
            description = "Look only at the partitions with this name, or that match this predicate. Repeatable.")
    private List<String> partitions = List.of();

    @Option(
            names = "--columns",
            paramLabel = "a,b",
            description = "Add to the analysed columns. On a first run, analyse only these; '' means row counts alone.")
    private @Nullable List<String> columns;

    @Option(
            names = "--columns-from",
            paramLabel = "FILE",
            arity = "1..*",
            description = "Take the columns that these SQL files or folders join, filter and group on.")
    private List<Path> workload = List.of();

    @Option(names = "--database", paramLabel = "DB", description = "The database of the workload's unqualified tables.")
    private @Nullable String database;

    @Option(names = "--var", paramLabel = "NAME=VALUE", description = "The value of $${var:NAME} in the workload.")
    private Map<String, String> variables = Map.of();

    @Option(names = "--full", description = "Scan again what is already summarised.")
    private boolean full;

    @Mixin
    private SampleOptions sampleOptions;

    @Option(names = "--dry-run", description = "Print old figures against new, and write nothing.")
    private boolean dryRun;

    @Override
    int run(App app) throws InterruptedException {
        Optional<Sample> sample = sampleOptions.sample();
        if (sample.isPresent() && (full || !partitions.isEmpty())) {
            throw usage("--sample estimates the whole table, so it cannot go with --partition or --full.");
        }
        if (table == null && (workload.isEmpty() || !partitions.isEmpty() || columns != null)) {
            throw usage("Name the table, as in: freshstats compute sales.orders");
        }
        if (table != null && table.isPattern()) {
            return computeAll(app, table);
        }
        int exit = Main.DONE;
        for (Map.Entry<TableName, Optional<List<String>>> target : targets(app).entrySet()) {
            try {
                exit = Math.max(exit, print(app.output(), refresh(app, target.getKey(), target.getValue())));
            } catch (FreshstatsException e) {
                if (table != null || e.kind() == Kind.UNAVAILABLE) {
                    throw e;
                }
                app.output().error(FreshstatsException.describe(e));
                exit = Main.FAILED;
            }
        }
        return exit;
    }

    private RefreshResult refresh(App app, TableName name, Optional<List<String>> named) {
        Set<Flag> flags = EnumSet.of(Flag.NO_BACKFILL);
        if (full) {
            flags.add(Flag.FULL);
        }
        if (dryRun) {
            flags.add(Flag.DRY_RUN);
        }
        return app.refresh(
                new RefreshRequest(name, "cli", partitions(app, name), named, sampleOptions.sample(), flags));
    }

    private int computeAll(App app, TableArgument pattern) throws InterruptedException {
        Map<TableName, Optional<List<String>>> used = workload.isEmpty() ? Map.of() : targets(app);
        return PatternRun.run(
                app,
                pattern,
                name -> workload.isEmpty() || used.containsKey(name),
                (quiet, name) -> refusal(quiet, name)
                        .map(TableOutcome::skipped)
                        .orElseGet(() -> outcome(refresh(quiet, name, used.getOrDefault(name, namedColumns())))),
                dryRun
                        ? "This was a dry run, and nothing was written. For a table's changes, run it on that table."
                        : "");
    }

    /** A view that a pattern covers is no failure. A table that was counted before must fail, so that its state says so. */
    private static Optional<String> refusal(App app, TableName name) {
        return app.store().tables().find(name).isPresent()
                ? Optional.empty()
                : app.catalog().find(name).flatMap(Table::refusal).map(FreshstatsException::describe);
    }

    private TableOutcome outcome(RefreshResult result) {
        PublishResult published = result.published();
        String verdict = dryRun && !published.changes().isEmpty()
                ? "would change"
                : !dryRun && published.wroteAnything() ? "published" : "up to date";
        return new TableOutcome(
                result.failures().isEmpty() ? verdict : TableOutcome.FAILED,
                result.figures()
                                .map(figures -> Text.count(figures.rows(), "row") + ". ")
                                .orElse("")
                        + (dryRun ? Text.count(published.changes().size(), "figure") + " would change. " : "")
                        + "Scanned " + result.scanned().describe(),
                Optional.of(json(result)),
                result.notes(),
                result.failures());
    }

    private Optional<List<String>> namedColumns() {
        return Optional.ofNullable(columns).map(Text::items);
    }

    /** The tables to refresh, each with the columns to name. */
    private Map<TableName, Optional<List<String>>> targets(App app) {
        Optional<List<String>> named = namedColumns();
        if (table != null && workload.isEmpty()) {
            return Map.of(table.name(), named);
        }
        String defaultDatabase = database != null
                ? database
                : table != null && table.text().matches("[^.*]+\\..+")
                        ? table.name().database()
                        : "default";
        Map<TableName, Optional<List<String>>> targets = new TreeMap<>();
        WorkloadColumns.of(
                        workload,
                        defaultDatabase,
                        variables,
                        name -> app.catalog().find(name).map(Table::describe))
                .forEach((name, used) -> {
                    if (table == null || table.matches(name)) {
                        List<String> all = new ArrayList<>(used);
                        named.ifPresent(all::addAll);
                        targets.put(name, Optional.of(all));
                    }
                });
        if (targets.isEmpty()) {
            throw new FreshstatsException(
                    Kind.NOT_FOUND,
                    "The workload reads %s. Name the database of its unqualified tables with --database."
                            .formatted(table == null ? "no table that the metastore has" : "nothing from " + table));
        }
        return targets;
    }

    private Optional<Set<String>> partitions(App app, TableName name) {
        if (partitions.isEmpty()) {
            return Optional.empty();
        }
        Table loaded = app.catalog().load(name);
        return Optional.of(Set.copyOf(App.selectPartitions(loaded.describe(), loaded.partitionNames(), partitions)));
    }

    private ObjectNode json(RefreshResult result) {
        return FiguresPrinter.json(result.table().toString(), result.figures(), result.scanned())
                .putPOJO("published", result.published())
                .put("dryRun", dryRun)
                .putPOJO("notes", result.notes())
                .putPOJO("failures", result.failures());
    }

    private int print(Output output, RefreshResult result) {
        FiguresPrinter printer = new FiguresPrinter(output);
        PublishResult published = result.published();
        output.result(json(result), () -> {
            result.figures().ifPresent(figures -> printer.figures(result.table().toString(), figures));
            printer.scanned(result.scanned());
            if (dryRun) {
                printChanges(output, published.changes());
            } else if (published.wroteAnything()) {
                output.line("Published%s. The figures of %s and %s changed."
                        .formatted(
                                result.figures().isPresent() ? " the table's totals" : "",
                                Text.count(published.partitions(), "partition"),
                                Text.count(published.columns(), "column")));
            } else if (result.failures().isEmpty()) {
                output.line("The metastore was up to date, so nothing was written.");
            }
        });
        return printer.conclude(result.notes(), result.failures());
    }

    private static void printChanges(Output output, List<PublishResult.Change> changes) {
        if (!changes.isEmpty()) {
            output.line("");
            output.table(
                    List.of("Of", "Figure", "Old", "New"),
                    changes.stream()
                            .map(change -> List.of(
                                    change.subject(), change.figure(), orDash(change.before()), orDash(change.after())))
                            .toList());
            output.line("");
        }
        output.line("Dry run: " + Text.count(changes.size(), "figure") + " would change. Nothing was written.");
    }

    private static String orDash(String figure) {
        return figure.isEmpty() ? "-" : figure;
    }
}
