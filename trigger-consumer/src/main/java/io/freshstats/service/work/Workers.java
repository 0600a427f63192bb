package io.freshstats.service.work;

import io.freshstats.model.Daemons;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Json;
import io.freshstats.model.Text;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.store.queue.Job;
import io.freshstats.store.queue.Request;
import io.freshstats.store.queue.RequestQueue;
import io.freshstats.store.queue.Settlement;
import io.freshstats.store.queue.Work.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes jobs from the queue and runs them, a few at a time. */
public final class Workers {
    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Duration CLAIM = Duration.ofSeconds(15);
    private static final Duration RENEWAL = CLAIM.dividedBy(5);

    /** For jobs that come due, or that another instance left. Our own requests wake the dispatcher. */
    private static final Duration POLL = Duration.ofMillis(500);

    private static final Duration STALL = Duration.ofSeconds(30);

    private static final Set<Kind> REFUSALS = Set.of(Kind.USAGE, Kind.NOT_FOUND, Kind.UNSUPPORTED);

    private final RequestQueue queue;
    private final Function<RefreshRequest, RefreshResult> refresher;
    private final WorkerOptions options;
    private final RetryPolicy policy;
    private final Metrics metrics;
    private final Runnable onOutcome;
    private final ExecutorService threads;
    private final Map<Long, Job> running = new ConcurrentHashMap<>();
    private final OutcomeSignals outcomes = new OutcomeSignals();
    private final Loop dispatcher;
    private final Loop renewer;
    private volatile boolean stopping;

    public Workers(
            RequestQueue queue,
            Function<RefreshRequest, RefreshResult> refresher,
            WorkerOptions options,
            Metrics metrics,
            Runnable onOutcome) {
        this.queue = queue;
        this.refresher = refresher;
        this.options = options;
        this.policy = new RetryPolicy(options.publishInterval());
        this.metrics = metrics;
        this.onOutcome = onOutcome;
        this.threads = Executors.newFixedThreadPool(options.count(), Daemons.named("worker"));
        this.dispatcher = new Loop("dispatcher", metrics, this::dispatch);
        this.renewer = new Loop("renewal of claims", metrics, this::renew);
    }

    public void start() {
        dispatcher.start();
        renewer.start();
    }

    /** Makes the requests durable, and starts on them. */
    public void submit(Collection<Request> requests) {
        if (!requests.isEmpty()) {
            queue.submit(requests);
            dispatcher.wake();
        }
    }

    public OutcomeSignals outcomes() {
        return outcomes;
    }

    public boolean isAlive() {
        return dispatcher.isAlive() && renewer.isAlive();
    }

    /** Fails if the dispatcher's last attempt to take a job failed, or has not returned. */
    public void requireDispatching() {
        dispatcher.requireProgress(STALL);
    }

    private Duration dispatch() {
        if (running.size() >= options.count()) {
            return POLL;
        }
        // Background work leaves one worker free for events.
        long background = running.values().stream()
                .filter(job -> job.work().priority() == Priority.BACKGROUND)
                .count();
        Optional<Job> claimed = queue.claim(
                background < Math.max(1, options.count() - 1) ? Priority.BACKGROUND : Priority.FILES, CLAIM);
        claimed.ifPresent(job -> {
            running.put(job.claim(), job);
            threads.execute(() -> serve(job));
        });
        return claimed.isPresent() ? Duration.ZERO : POLL;
    }

    private Duration renew() {
        List<Job> jobs = List.copyOf(running.values());
        if (!jobs.isEmpty()) {
            queue.renew(jobs, CLAIM);
        }
        return RENEWAL;
    }

    private void serve(Job job) {
        try {
            Settlement settlement = run(job);
            if (queue.settle(job, settlement)) {
                onOutcome.run();
                outcomes.signal(job.work().table());
                settlement.report().ifPresent(report -> record(job, report));
            }
        } catch (RuntimeException e) {
            metrics.failed(e);
            LOG.warn(
                    "{} runs again, as its outcome was not stored: {}",
                    job.work().table(),
                    FreshstatsException.describe(e));
        } finally {
            running.remove(job.claim());
            dispatcher.wake();
        }
    }

    private Settlement run(Job job) {
        try {
            RefreshResult result = refresh(RefreshWork.request(job.work()));
            metrics.scanned(result.scanned());
            if (!result.failures().isEmpty()) {
                metrics.failed(Kind.FAILED);
            }
            if (result.published().wroteAnything() && job.work().priority() != Priority.BACKGROUND) {
                metrics.published(Duration.between(job.since(), Instant.now()));
            }
            Set<String> unregistered = job.work().trigger().mayPrecedeRegistration() ? result.unregistered() : Set.of();
            return policy.after(
                    job, result, queue.stillExpected(job.work().table(), unregistered, options.partitionWait()));
        } catch (RuntimeException | Error e) {
            if (stopping) {
                return RetryPolicy.release(job);
            }
            metrics.failed(e);
            if (e instanceof FreshstatsException known) {
                return policy.after(job, known.kind(), FreshstatsException.describe(e));
            }
            if (!FreshstatsException.isOutOfMemory(e)) {
                LOG.error(
                        "The refresh of {} met an unforeseen failure",
                        job.work().table(),
                        e);
            }
            return policy.after(job, Kind.FAILED, FreshstatsException.describe(e));
        }
    }

    /** Tries a refused refresh once more, because a refusal is final and a read that raced with DDL can cause one. */
    private RefreshResult refresh(RefreshRequest request) {
        try {
            return refresher.apply(request);
        } catch (FreshstatsException e) {
            if (!REFUSALS.contains(e.kind())) {
                throw e;
            }
            return refresher.apply(request);
        }
    }

    private void record(Job job, Job.Report report) {
        RefreshOutcome outcome = Json.read(report.outcome(), RefreshOutcome.class);
        metrics.refreshed(outcome.status());
        if (outcome.error().isEmpty()) {
            LOG.info(
                    "{} {}: {}",
                    outcome.table(),
                    outcome.status(),
                    outcome.scanned()
                            .map(scanned -> "scanned %s, %s"
                                    .formatted(
                                            scanned.describe(),
                                            outcome.refreshStatements().isEmpty() ? "wrote nothing" : "published"))
                            .orElseGet(() -> Text.oneLine(String.join(" ", outcome.notes()))));
        } else if (outcome.status() != Status.DELAYED || job.delays() == 0) {
            LOG.warn(
                    "{} {}: {}",
                    outcome.table(),
                    outcome.status(),
                    Text.oneLine(outcome.error().get().replace("\n", "; ")));
        }
    }

    /** Takes no more jobs, lets the running ones go on until the deadline, and gives back those that have not ended. */
    public void stop(Instant deadline) throws InterruptedException {
        stopping = true;
        dispatcher.stop();
        dispatcher.await(deadline);
        threads.shutdown();
        if (!threads.awaitTermination(Duration.between(Instant.now(), deadline).toMillis(), TimeUnit.MILLISECONDS)) {
            List<Job> unfinished = List.copyOf(running.values());
            try {
                unfinished.forEach(job -> queue.settle(job, RetryPolicy.release(job)));
            } catch (FreshstatsException e) {
                LOG.warn("The running jobs are left for their claims to run out: {}", e.getMessage());
            }
            threads.shutdownNow();
            threads.awaitTermination(2, TimeUnit.SECONDS);
        }
        renewer.stop();
    }
}
