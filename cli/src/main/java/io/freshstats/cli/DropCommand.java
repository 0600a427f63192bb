package io.freshstats.cli;

import io.freshstats.catalog.Catalog;
import io.freshstats.catalog.Table;
import io.freshstats.history.Removal;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.publish.ImpalaState;
import io.freshstats.publish.PublishResult;
import io.freshstats.store.Lease;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drop", description = "Remove the statistics and summaries that freshstats made for a table.")
final class DropCommand extends BaseCommand {
    private static final String TRIGGER = "drop";

    @Parameters(paramLabel = "DB.TABLE", description = "The table.")
    private TableName table;

    @Option(
            names = "--columns",
            paramLabel = "a,b",
            description = "Remove only these columns' statistics, and stop analysing them.")
    private @Nullable List<String> columns;

    @Option(
            names = "--impala-incremental",
            description = "Remove only Impala's own incremental state from every partition. Figures stay.")
    private boolean impalaState;

    @Override
    int run(App app) {
        Optional<List<String>> named = Optional.ofNullable(columns).map(Text::items);
        if (named.isPresent() && (impalaState || named.get().isEmpty())) {
            throw new FreshstatsException(
                    FreshstatsException.Kind.USAGE,
                    impalaState ? "Give --columns or --impala-incremental, not both." : "--columns names no column.");
        }
        Catalog catalog = app.trackedCatalog();
        Removal removal = new Removal(app.store());
        Output output = app.output();
        try (Lease lease = app.lease(table)) {
            if (named.isEmpty() && !impalaState && catalog.find(table).isEmpty() && catalog.erase(lease)) {
                output.result(
                        Map.of("table", table, "published", PublishResult.NOTHING),
                        () -> output.line(
                                "The metastore no longer has " + table + ". Removed its summaries and history."));
                return Main.DONE;
            }
            Table loaded = catalog.load(table);
            if (impalaState) {
                print(output, removal.dropImpalaState(lease, loaded));
            } else if (named.isPresent()) {
                print(output, removal.dropColumns(lease, loaded, named.get(), TRIGGER + " columns"));
            } else {
                print(output, removal.dropOurs(lease, loaded, TRIGGER));
            }
        }
        return Main.DONE;
    }

    private void print(Output output, ImpalaState.Freed freed) {
        output.result(
                Map.of("table", table, "partitions", freed.partitions(), "bytesFreed", freed.bytes()),
                () -> output.line("Removed Impala's incremental state from %s of %s, which freed %s."
                        .formatted(Text.count(freed.partitions(), "partition"), table, Text.bytes(freed.bytes()))));
    }

    private void print(Output output, PublishResult result) {
        output.result(
                Map.of("table", table, "published", result),
                () -> output.line(
                        result.wroteAnything()
                                ? "Removed statistics from %s and %s of %s. To bring them back: freshstats rollback %3$s"
                                        .formatted(
                                                Text.count(result.partitions(), "partition"),
                                                Text.count(result.columns(), "column"),
                                                table)
                                : "The metastore had no such statistics of " + table + " to remove."));
    }
}
