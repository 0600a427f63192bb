package io.freshstats.scan.run;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.scan.ScanFunction;
import io.freshstats.scan.ScanRunner.Listener;
import io.freshstats.scan.run.Splitter.Piece;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Merges the results of pieces as a runner gets them, and tells the listener once of each task. For one thread. */
public final class TaskResults<R extends Serializable> {
    private final ScanFunction<R> function;
    private final Listener<R> listener;
    private final int[] piecesLeft;
    private final boolean[] failed;
    private final Map<Integer, R> partial = new HashMap<>();

    private TaskResults(ScanFunction<R> function, int[] piecesLeft, Listener<R> listener) {
        this.function = function;
        this.listener = listener;
        this.piecesLeft = piecesLeft;
        this.failed = new boolean[piecesLeft.length];
    }

    /** Of so many tasks, none of whose pieces is done. */
    public static <R extends Serializable> TaskResults<R> awaiting(
            ScanFunction<R> function, int tasks, List<Piece> pieces, Listener<R> listener) {
        int[] piecesLeft = new int[tasks];
        pieces.forEach(piece -> piecesLeft[piece.task()]++);
        return new TaskResults<>(function, piecesLeft, listener);
    }

    /** Takes the merged result of some of a task's pieces. */
    public void add(int task, int pieces, R result) {
        if (!failed[task]) {
            R merged = partial.merge(task, result, function::merge);
            piecesLeft[task] -= pieces;
            if (piecesLeft[task] == 0) {
                partial.remove(task);
                listener.done(task, merged);
            }
        }
    }

    public void fail(int task, FreshstatsException failure) {
        if (!failed[task]) {
            failed[task] = true;
            partial.remove(task);
            listener.failed(task, failure);
        }
    }

    public boolean hasFailed(int task) {
        return failed[task];
    }

    /** What a runner throws when it is interrupted or closed. */
    public static FreshstatsException stopped(Exception cause) {
        return new FreshstatsException(Kind.UNAVAILABLE, "The scan was stopped. Run it again to finish it.", cause);
    }

    /** Whatever a piece threw, in words for the user. */
    public static FreshstatsException explain(Throwable failure, Piece piece) {
        if (failure instanceof FreshstatsException known) {
            return known;
        }
        String where = piece.work().splits().stream()
                .findFirst()
                .map(split -> " of " + split.folder())
                .orElse("");
        return new FreshstatsException(
                Kind.FAILED, "The scan" + where + " failed: " + FreshstatsException.describe(failure), failure);
    }
}
