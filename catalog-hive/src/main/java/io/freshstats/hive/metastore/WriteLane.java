package io.freshstats.hive.metastore;

import io.freshstats.model.Background;
import io.freshstats.model.TableName;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;

/**
 * One thread's series of guarded writes to a table. Two lanes take turns, so that one checks its last write against the
 * log and reads for its next while the other writes.
 *
 * @param note the name of the note that holds the lane's unchecked write
 */
record WriteLane(String note, WriteTurns turns) {
    private static final List<String> NOTES = List.of("unchecked-write:", "second-unchecked-write:");

    /** The table's lanes. A few writes use only the first. */
    static List<WriteLane> of(TableName table) {
        return of(table, WriteTurns.Pace.unknown());
    }

    static List<WriteLane> of(TableName table, WriteTurns.Pace pace) {
        WriteTurns turns = new WriteTurns(pace);
        return NOTES.stream().map(note -> new WriteLane(note + table, turns)).toList();
    }

    /**
     * Repeats a step in each lane until it says false. The first lane runs on the calling thread. When a step fails,
     * another lane ends the step that it is in, so that its write is checked. No step outlasts this call.
     */
    static void run(List<WriteLane> lanes, Predicate<WriteLane> step) {
        AtomicBoolean failed = new AtomicBoolean();
        List<Background<Boolean>> running = lanes.stream()
                .skip(1)
                .map(lane -> Background.start(() -> lane.repeat(step, failed)))
                .toList();
        try {
            try {
                lanes.get(0).repeat(step, failed);
            } finally {
                running.forEach(Background::join);
            }
        } catch (RuntimeException e) {
            // The caller must learn of this failure before any other, to keep from writing for a while.
            lanes.get(0).turns().requireAnswered();
            throw e;
        }
    }

    private boolean repeat(Predicate<WriteLane> step, AtomicBoolean failed) {
        try {
            boolean more = true;
            while (more && !failed.get()) {
                more = step.test(this);
            }
            return more;
        } catch (RuntimeException | Error e) {
            failed.set(true);
            throw e;
        }
    }
}
