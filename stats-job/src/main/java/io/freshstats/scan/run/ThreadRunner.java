package io.freshstats.scan.run;

import io.freshstats.model.Daemons;
import io.freshstats.scan.Progress;
import io.freshstats.scan.ScanFunction;
import io.freshstats.scan.ScanRunner;
import io.freshstats.scan.ScanTask;
import io.freshstats.scan.run.Splitter.Piece;
import io.freshstats.storage.ReadAhead;
import io.freshstats.storage.Storage;
import java.io.Serializable;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;

/** Scans on this process's threads. Each caller queues only a few pieces at a time, so callers take turns. */
public final class ThreadRunner implements ScanRunner {
    private static final long MAX_PIECE_BYTES = 64 << 20;
    private static final long SMALL_PIECES_BYTES = 1 << 20;
    private static final int PIECES_PER_THREAD = 8;

    private final Storage storage;
    private final int threads;
    private final ExecutorService pool;

    public ThreadRunner(Storage storage, int threads) {
        this.storage = storage;
        this.threads = threads;

        pool = Executors.newFixedThreadPool(threads, Daemons.named("scan"));
    }

    @Override
    public <R extends Serializable> void run(
            ScanFunction<R> function, List<ScanTask> tasks, Progress progress, Listener<R> listener) {
        progress.planned(tasks.stream().mapToLong(ScanTask::bytes).sum());
        try (ReadAhead ahead = storage.readAhead()) {
            List<Piece> pieces =
                    Splitter.pieces(tasks, Splitter.pieceBytes(tasks, PIECES_PER_THREAD * threads, MAX_PIECE_BYTES));
            Deque<PieceScan<R>> waiting = PieceScan.all(function, pieces, ahead);
            new Run<>(waiting, TaskResults.awaiting(function, tasks.size(), pieces, listener), progress).toEnd();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw TaskResults.stopped(e);
        } catch (RejectedExecutionException | CancellationException e) {
            throw TaskResults.stopped(e);
        }
    }

    @Override
    public void close() {
        pool.shutdownNow().forEach(waiting -> ((Future<?>) waiting).cancel(false));
    }

    /** One call's state, which only the calling thread touches, but for the queue of ended jobs. */
    private final class Run<R extends Serializable> {
        private final Deque<PieceScan<R>> waiting;
        private final Progress progress;
        private final TaskResults<R> results;
        private final Set<Job> queued = new HashSet<>();
        private final BlockingQueue<Job> ended = new LinkedBlockingQueue<>();

        Run(Deque<PieceScan<R>> waiting, TaskResults<R> results, Progress progress) {
            this.waiting = waiting;
            this.results = results;
            this.progress = progress;
        }

        void toEnd() throws InterruptedException {
            try {
                for (queueMore(); !queued.isEmpty(); queueMore()) {
                    Job job = ended.take();
                    queued.remove(job);
                    progress.scanned(job.piece.work().bytes());
                    collect(job);
                }
            } finally {
                queued.forEach(job -> job.cancel(true));
            }
        }

        private void queueMore() {
            if (queued.size() >= 2 * threads) {
                return;
            }
            // Waking a thread for each small piece takes longer than reading it, so those are queued many at a time.
            long smallBytes = 0;
            while (!waiting.isEmpty()) {
                smallBytes += Splitter.cost(waiting.element().piece().work());
                if (queued.size() >= 2 * threads && smallBytes > SMALL_PIECES_BYTES) {
                    return;
                }
                PieceScan<R> scan = waiting.remove();
                if (results.hasFailed(scan.piece().task())) {
                    scan.skip();
                    progress.scanned(scan.piece().work().bytes());
                } else {
                    Job job = new Job(scan);
                    queued.add(job);
                    pool.execute(job);
                }
            }
        }

        private void collect(Job job) throws InterruptedException {
            try {
                results.add(job.piece.task(), 1, job.get());
            } catch (ExecutionException e) {
                if (e.getCause() instanceof OutOfMemoryError error) {
                    throw error;
                }
                if (pool.isShutdown()) {
                    throw TaskResults.stopped(e);
                }
                results.fail(job.piece.task(), TaskResults.explain(e.getCause() == null ? e : e.getCause(), job.piece));
            }
        }

        private final class Job extends FutureTask<R> {
            private final Piece piece;

            Job(PieceScan<R> scan) {
                super(scan::run);
                this.piece = scan.piece();
            }

            @Override
            protected void done() {
                ended.add(this);
            }
        }
    }
}
