package io.freshstats.cli;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.service.events.LoadEvent;
import io.freshstats.service.http.ApiClient;
import io.freshstats.service.kafka.Broker;
import io.freshstats.service.kafka.Notifier;
import io.freshstats.service.work.RefreshOutcome;
import io.freshstats.service.work.Status;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "notify", description = "Send a load event to a running 'serve', through Kafka or HTTP.")
final class NotifyCommand extends BaseCommand {
    private static final Pattern PREDICATE = Pattern.compile("^[^=]*[<>!\\s]|=\\s*['\"]");

    @Parameters(paramLabel = "DB.TABLE", description = "The table in which data has landed.")
    private TableName table;

    @Option(
            names = "--partition",
            paramLabel = "NAME",
            description = "A partition such as dt=2026-10-02. Repeat it for more. Default: the whole table.")
    private List<String> partitions = new ArrayList<>();

    @Option(names = "--columns", paramLabel = "a,b", description = "Columns to add to those analysed, as for compute.")
    private @Nullable List<String> columns;

    @Option(names = "--id", paramLabel = "ID", description = "The name under which the outcome is announced.")
    private @Nullable String id;

    @Option(
            names = "--url",
            paramLabel = "URL",
            description = "Send it to the service at this address, and not to Kafka.")
    private @Nullable URI url;

    @Option(names = "--wait", description = "Have the table published at once, and exit with the result.")
    private boolean waits;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            defaultValue = "30m",
            description = "How long to wait. Default: 30m.")
    private String timeout;

    private record Sent(String id, TableName table, String topic) {}

    @Override
    int run(App app) throws InterruptedException {
        for (String partition : partitions) {
            if (PREDICATE.matcher(partition).find()) {
                throw FreshstatsException.usage(
                        "An event takes a partition's name, such as dt=2026-10-02, with no quotes. For the predicate \"%s\", use compute."
                                .formatted(Text.excerpt(partition)));
            }
        }
        String name = id != null ? id : UUID.randomUUID().toString();
        LoadEvent event = new LoadEvent(
                table, partitions, Optional.ofNullable(columns).map(Text::items), Optional.of(name), waits);
        Duration limit = limit();
        Output output = app.output();
        if (url != null) {
            ApiClient client = ApiClient.of(url, app.configuration().find(ServeSettings.HTTP_TOKEN));
            if (waits) {
                return report(client.sendAndWait(event, limit, outcome -> progress(outcome, output)), output);
            }
            RefreshOutcome accepted = client.send(event);
            output.result(
                    accepted, () -> output.line("Sent the load event %s for %s to %s".formatted(name, table, url)));
            return Main.DONE;
        }
        try (Broker broker = Broker.connect(ServeSettings.kafka(app.configuration()))) {
            if (waits) {
                return report(
                        new Notifier(broker).sendAndWait(event, limit, outcome -> progress(outcome, output)), output);
            }
            new Notifier(broker).send(event);
            String topic = broker.options().loads();
            output.result(
                    new Sent(name, table, topic),
                    () -> output.line("Sent the load event %s for %s to %s".formatted(name, table, topic)));
            return Main.DONE;
        }
    }

    private Duration limit() {
        try {
            return Setting.duration("timeout").parser().apply(timeout.matches("\\d+") ? timeout + "s" : timeout);
        } catch (IllegalArgumentException e) {
            throw new FreshstatsException(
                    FreshstatsException.Kind.USAGE, "Wrong value for --timeout: " + e.getMessage(), e);
        }
    }

    private static void progress(RefreshOutcome outcome, Output output) {
        outcome.error().ifPresent(cause -> output.note("Still waiting. " + cause));
        outcome.notes().forEach(output::note);
    }

    private static int report(RefreshOutcome outcome, Output output) {
        outcome.notes().forEach(output::note);
        output.result(
                outcome,
                () -> outcome.rows().ifPresent(rows -> {
                    output.line("%s has %s%s"
                            .formatted(
                                    outcome.table(),
                                    Text.count(rows, "row"),
                                    outcome.scanned()
                                            .map(scanned -> ". Scanned " + scanned.describe())
                                            .orElse("")));
                    output.line(
                            outcome.refreshStatements().isEmpty()
                                    ? "The metastore already held these figures."
                                    : "Published. An Impala without event polling needs: "
                                            + String.join("; ", outcome.refreshStatements()));
                }));
        outcome.error().ifPresent(output::error);
        if (outcome.status() == Status.RETRYING) {
            output.note("The service will try again.");
        }
        return outcome.status() == Status.DONE ? Main.DONE : Main.FAILED;
    }
}
