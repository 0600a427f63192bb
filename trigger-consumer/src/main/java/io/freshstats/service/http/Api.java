package io.freshstats.service.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.freshstats.audit.Finding;
import io.freshstats.catalog.Catalog;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Json;
import io.freshstats.model.MessageJson;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.report.TableReading;
import io.freshstats.service.events.LineageInbox;
import io.freshstats.service.events.LoadEvent;
import io.freshstats.service.sweep.Sweeper;
import io.freshstats.service.work.OutcomeSignals;
import io.freshstats.service.work.RefreshOutcome;
import io.freshstats.service.work.Status;
import io.freshstats.service.work.Workers;
import io.freshstats.status.Statuses;
import io.freshstats.store.History;
import io.freshstats.store.Store;
import io.freshstats.store.queue.Job;
import io.freshstats.store.queue.Request;
import io.freshstats.store.queue.RequestQueue;
import io.freshstats.store.queue.Trigger;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The routes under /api/v1, which openapi.json describes. */
public final class Api {
    private static final String ROOT = "/api/v1";
    private static final int MAX_BODY_BYTES = 1 << 20;
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 10_000;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration POLL_FOR_OTHER_INSTANCES = Duration.ofMillis(100);

    /** @param partitions how many are named; absent for the whole table */
    private record JobView(
            long id,
            TableName table,
            String state,
            String trigger,
            Optional<Integer> partitions,
            long requests,
            Instant since,
            int attempts,
            Optional<String> status,
            Optional<String> error) {}

    private final Store store;
    private final Catalog catalog;
    private final RequestQueue queue;
    private final Workers workers;
    private final Sweeper sweeper;
    private final LineageInbox lineage;
    private final ProfileApi profiles;

    /** Requests that wait must leave threads for health checks. */
    private final Semaphore waiters = new Semaphore(HttpServer.MAX_THREADS / 2);

    public Api(
            Store store,
            Catalog catalog,
            RequestQueue queue,
            Workers workers,
            Sweeper sweeper,
            LineageInbox lineage,
            ProfileApi profiles) {
        this.store = store;
        this.catalog = catalog;
        this.queue = queue;
        this.workers = workers;
        this.sweeper = sweeper;
        this.lineage = lineage;
        this.profiles = profiles;
    }

    void addTo(RoutesConfig routes) {
        routes.post(ROOT + "/refreshes", this::submit);
        routes.get(ROOT + "/refreshes/{id}", context -> context.json(outcome(context.pathParam("id"))));
        routes.get(
                ROOT + "/tables",
                context -> context.json(Map.of("tables", TableFilter.of(context).apply(new Statuses(store).all()))));
        routes.get(ROOT + "/tables/{table}", this::report);
        routes.get(
                ROOT + "/tables/{table}/history",
                context -> context.json(Map.of("history", new History(store).list(table(context), limit(context)))));
        profiles.addTo(routes);
        routes.post(ROOT + "/lineage", this::acceptLineage);
        routes.get(ROOT + "/findings", this::findings);
        routes.post(ROOT + "/sweeps", context -> {
            sweeper.request();
            context.status(HttpStatus.ACCEPTED).json(Map.of("status", Status.QUEUED));
        });
        routes.get(ROOT + "/queue", this::jobs);
        routes.post(ROOT + "/queue/{job}/retry", context -> changeParked(context, queue::retry));
        routes.delete(ROOT + "/queue/{job}", context -> changeParked(context, queue::discard));
    }

    private static byte[] body(Context context, int limit, String advice) throws IOException {
        byte[] body = context.bodyInputStream().readNBytes(limit + 1);
        if (body.length > limit) {
            throw new HttpResponseException(
                    HttpStatus.CONTENT_TOO_LARGE.getCode(),
                    "The request is over the limit of %d MiB. %s".formatted(limit >> 20, advice));
        }
        return body;
    }

    private void acceptLineage(Context context) throws IOException {
        byte[] body = body(context, MessageJson.MAX_BYTES, "Disable large facets, such as spark.logicalPlan.");
        boolean compressed = "gzip".equalsIgnoreCase(context.header("Content-Encoding"));
        context.status(HttpStatus.ACCEPTED).json(lineage.accept(compressed ? MessageJson.gunzip(body) : body));
    }

    private void submit(Context context) throws IOException {
        JsonNode json =
                MessageJson.object(body(context, MAX_BODY_BYTES, "Leave out \"partitions\" to check the whole table."));
        LoadEvent event = LoadEvent.read(json);
        String id = event.id()
                .filter(given -> !given.isEmpty())
                .orElseGet(() -> UUID.randomUUID().toString());
        Flag[] flags = json.path("full").asBoolean() ? new Flag[] {Flag.FULL} : new Flag[0];
        Request request = event.withId(id).request(Trigger.HTTP.label(), flags);
        workers.submit(List.of(request));
        RefreshOutcome outcome = event.awaited() ? await(request.work().table(), id) : outcome(id);
        context.header("Location", ROOT + "/refreshes/" + segment(id))
                .status(event.awaited() && outcome.status().answers() ? HttpStatus.OK : HttpStatus.ACCEPTED)
                .json(outcome);
    }

    /** Text as one step of a URL's path. */
    static String segment(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    }

    /** Asks the store, as the job may run on another instance. */
    private RefreshOutcome await(TableName table, String id) {
        if (!waiters.tryAcquire()) {
            return outcome(id);
        }
        try (OutcomeSignals.Listener listener = workers.outcomes().listen(table)) {
            Instant deadline = Instant.now().plus(LONGEST_WAIT);
            RefreshOutcome outcome = outcome(id);
            while (!outcome.status().answers() && Instant.now().isBefore(deadline) && listen(listener)) {
                outcome = outcome(id);
            }
            return outcome;
        } finally {
            waiters.release();
        }
    }

    /** Waits until it is worth asking again. Returns false if the service is stopping. */
    private static boolean listen(OutcomeSignals.Listener listener) {
        try {
            listener.await(POLL_FOR_OTHER_INSTANCES);
            return true;
        } catch (InterruptedException serviceStops) {
            Thread.currentThread().interrupt();
            return false;
        }
    }

    private RefreshOutcome outcome(String id) {
        RequestQueue.Ticket ticket = queue.find(id)
                .orElseThrow(() -> new FreshstatsException(
                        Kind.NOT_FOUND,
                        "No request has the id '%s'. Outcomes are kept for a day.".formatted(Text.excerpt(id))));
        String outcome = ticket.outcome().orElseGet(() -> RefreshOutcome.queued(ticket.table()));
        ObjectNode addressed = RefreshOutcome.addressed(outcome, id);
        return Json.MAPPER.convertValue(addressed, RefreshOutcome.class);
    }

    private void report(Context context) {
        TableReading reading = TableReading.read(table(context), catalog::load, store);
        String columns = context.queryParam("columns");
        if (columns != null) {
            reading = reading.only(Text.items(List.of(columns)));
        }
        context.json(reading.jsonForm());
    }

    private void findings(Context context) {
        Optional<TableName> table =
                Optional.ofNullable(context.queryParam("table")).map(TableName::parse);
        Map<String, Object> answer = new LinkedHashMap<>();
        sweeper.summary().ifPresent(summary -> answer.put("sweep", summary));
        Predicate<Finding> fixed = sweeper.fixed();
        answer.put(
                "findings",
                table.map(sweeper::findings).orElseGet(sweeper::findings).stream()
                        .map(finding ->
                                Json.MAPPER.<ObjectNode>valueToTree(finding).put("fixed", fixed.test(finding)))
                        .toList());
        context.json(answer);
    }

    private void jobs(Context context) {
        int limit = limit(context);
        context.json(Map.of(
                "jobs",
                Stream.of(Job.State.RUNNING, Job.State.WAITING, Job.State.PARKED)
                        .flatMap(state -> queue.list(state, limit).stream())
                        .map(Api::view)
                        .toList(),
                "failures",
                queue.failures(limit).stream().map(Api::view).toList()));
    }

    private static JobView view(Job job) {
        return new JobView(
                job.id(),
                job.work().table(),
                job.state().name().toLowerCase(Locale.ROOT),
                job.work().trigger().label(),
                job.work().partitions().map(names -> names.size()),
                job.requests(),
                job.since(),
                job.attempts(),
                job.report().map(Job.Report::status),
                job.report().flatMap(Job.Report::error));
    }

    private static void changeParked(Context context, LongPredicate change) {
        String job = context.pathParam("job");
        if (!job.matches("\\d{1,18}") || !change.test(Long.parseLong(job))) {
            throw new FreshstatsException(
                    Kind.NOT_FOUND,
                    "No job %s is parked. GET %s/queue lists the jobs.".formatted(Text.excerpt(job), ROOT));
        }
        context.status(HttpStatus.NO_CONTENT);
    }

    static TableName table(Context context) {
        return TableName.parse(context.pathParam("table"));
    }

    private static int limit(Context context) {
        String limit = context.queryParam("limit");
        if (limit == null) {
            return DEFAULT_LIMIT;
        }
        if (!limit.matches("[1-9]\\d{0,4}") || Integer.parseInt(limit) > MAX_LIMIT) {
            throw new FreshstatsException(Kind.USAGE, "limit takes a whole number from 1 to " + MAX_LIMIT);
        }
        return Integer.parseInt(limit);
    }
}
