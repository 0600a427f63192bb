package io.freshstats.scan.spark;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanFunction;
import io.freshstats.scan.ScanRunner.Listener;
import io.freshstats.scan.ScanTask;
import io.freshstats.scan.run.Splitter;
import io.freshstats.scan.run.Splitter.Piece;
import io.freshstats.scan.run.TaskResults;
import io.freshstats.storage.Storage;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Tuple2;

/**
 * One scan, as a stream of small Spark jobs that overlap. One large job would hand the driver all results at once, and
 * make every other caller wait for its end.
 */
final class SparkScan<R extends Serializable> {
    private static final Logger LOG = LoggerFactory.getLogger(SparkScan.class);

    private static final long MAX_PIECE_BYTES = 128 << 20;
    /** Fewer than threads get, since each of Spark's tasks has a cost of its own. */
    private static final int TASKS_PER_CORE = 3;
    /** Enough that executors have work while a job waits for its slowest task. */
    private static final int JOBS_AT_ONCE = 3;
    /** Enough to make a job's own cost small, and few enough to keep a job to some seconds. */
    private static final int BUNDLES_PER_CORE = 8;
    /** At 16 KiB a column, as bytes and as objects, the running jobs' results fit in a tenth of the heap. */
    private static final long COLUMN_RESULTS_PER_JOB =
            Runtime.getRuntime().maxMemory() / 10 / JOBS_AT_ONCE / (16 << 10);

    private static final long POLL_MILLIS = 5;
    private static final Duration WARN_AFTER = Duration.ofSeconds(30);

    private final JavaSparkContext context;
    private final Storage storage;
    private final ScanFunction<R> function;
    private final Progress progress;
    private final TaskResults<R> results;
    private final Deque<Bundle> waiting;
    private final List<Job<R>> running = new ArrayList<>();
    private long nextCheck = System.nanoTime() + WARN_AFTER.toNanos();

    private record Job<R extends Serializable>(
            List<Bundle> bundles, Future<List<Tuple2<Integer, Outcome<R>>>> outcomes) {}

    private SparkScan(
            JavaSparkContext context,
            Storage storage,
            ScanFunction<R> function,
            Progress progress,
            TaskResults<R> results,
            List<Bundle> bundles) {
        this.context = context;
        this.storage = storage;
        this.function = function;
        this.progress = progress;
        this.results = results;
        this.waiting = new ArrayDeque<>(bundles);
    }

    /** Cuts the tasks into bundles for the cores that the application has now, and scans them all. */
    static <R extends Serializable> void run(
            JavaSparkContext context,
            Storage storage,
            ScanFunction<R> function,
            List<ScanTask> tasks,
            Progress progress,
            Listener<R> listener) {
        long pieceBytes = Splitter.pieceBytes(tasks, TASKS_PER_CORE * context.defaultParallelism(), MAX_PIECE_BYTES);
        List<Piece> pieces = Splitter.pieces(tasks, pieceBytes);
        TaskResults<R> results = TaskResults.awaiting(function, tasks.size(), pieces, listener);
        new SparkScan<>(context, storage, function, progress, results, Bundle.pack(pieces, pieceBytes)).toEnd();
    }

    private void toEnd() {
        try {
            context.setJobGroup(UUID.randomUUID().toString(), "freshstats scan", true);
            while (!waiting.isEmpty() || !running.isEmpty()) {
                while (running.size() < JOBS_AT_ONCE
                        && !waiting.isEmpty()
                        && !Thread.currentThread().isInterrupted()) {
                    running.add(submit(nextBundles()));
                }
                collect(awaitAny());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TaskResults.stopped(e);
        } finally {
            running.forEach(job -> job.outcomes().cancel(true));
            context.clearJobGroup();
        }
    }

    /** Some bundles for each core that the application has by now, if their results fit. */
    private List<Bundle> nextBundles() {
        List<Bundle> bundles = new ArrayList<>();
        int limit = BUNDLES_PER_CORE * context.defaultParallelism();
        long columnResults = 0;
        while (!waiting.isEmpty() && bundles.size() < limit && columnResults < COLUMN_RESULTS_PER_JOB) {
            Bundle bundle = waiting.remove();
            bundles.add(bundle);
            columnResults += bundle.columnResults();
        }
        return bundles;
    }

    private Job<R> submit(List<Bundle> bundles) throws InterruptedException {
        List<Integer> tasks = bundles.stream()
                .flatMap(bundle -> bundle.pieces().stream())
                .map(Piece::task)
                .toList();
        int distinctTasks = (int) tasks.stream().distinct().count();
        try {
            JavaPairRDD<Integer, Outcome<R>> outcomes =
                    BundleInput.rdd(context, storage, bundles).flatMapToPair(new BundleScan<>(storage, function));
            if (distinctTasks < tasks.size()) {
                outcomes = outcomes.reduceByKey(new Outcome.Merge<>(function), Math.min(distinctTasks, bundles.size()));
            }
            return new Job<>(bundles, outcomes.collectAsync());
        } catch (Exception e) {
            // Scala throws InterruptedException and IOException without declaring them.
            if (e instanceof InterruptedException interrupt) {
                throw interrupt;
            }
            throw context.sc().isStopped()
                    ? ended(e)
                    : new FreshstatsException(
                            Kind.FAILED, "Spark refused the scan: " + FreshstatsException.describe(e), e);
        }
    }

    private Job<R> awaitAny() throws InterruptedException {
        while (true) {
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Optional<Job<R>> ended =
                    running.stream().filter(job -> job.outcomes().isDone()).findFirst();
            if (ended.isPresent()) {
                running.remove(ended.get());
                return ended.get();
            }
            if (context.sc().isStopped()) {
                throw ended(new CancellationException());
            }
            warnIfWithoutExecutors();
            Thread.sleep(POLL_MILLIS);
        }
    }

    private void warnIfWithoutExecutors() {
        if (System.nanoTime() - nextCheck > 0) {
            nextCheck = System.nanoTime() + WARN_AFTER.toNanos();
            // The driver is on this list too.
            if (!context.isLocal() && context.sc().statusTracker().getExecutorInfos().length <= 1) {
                LOG.warn(
                        "Waiting for executors from {}. Check that it has workers with free cores and memory, and that they can reach this host.",
                        context.master());
            }
        }
    }

    private void collect(Job<R> job) throws InterruptedException {
        progress.scanned(job.bundles().stream().mapToLong(Bundle::bytes).sum());
        try {
            job.outcomes().get().forEach(outcome -> outcome._2().addTo(results, outcome._1()));
        } catch (ExecutionException e) {
            if (context.sc().isStopped()) {
                throw ended(e);
            }
            job.bundles().stream()
                    .flatMap(bundle -> bundle.pieces().stream())
                    .forEach(piece -> results.fail(piece.task(), TaskResults.explain(e, piece)));
        }
    }

    private FreshstatsException ended(Exception cause) {
        return new FreshstatsException(
                Kind.UNAVAILABLE,
                "The Spark application on " + context.master()
                        + " ended during the scan. If you did not stop it, see the master's log."
                        + " A cluster of another Spark version than " + context.version() + " needs spark-submit.",
                cause);
    }
}
