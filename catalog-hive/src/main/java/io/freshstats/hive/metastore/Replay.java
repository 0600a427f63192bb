package io.freshstats.hive.metastore;

import io.freshstats.table.PartitionNames;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Works out from the notification log what some objects would be if a guarded write had never happened. It needs
 * nothing but the log from before that write and the write's token, so it works as well after a crash.
 */
final class Replay<T> {
    private final Alterable<T> objects;
    private final String token;
    private final Map<String, ObjectHistory> histories = new HashMap<>();

    private Replay(Alterable<T> objects, String token) {
        this.objects = objects;
        this.token = token;
    }

    /**
     * A replay of the named objects that has seen no event yet.
     *
     * @param token what the tokens of the write, and of each repair of it, start with
     */
    static <T> Replay<T> of(Alterable<T> objects, List<String> names, String token) {
        Replay<T> replay = new Replay<>(objects, token);
        names.forEach(replay::follow);
        return replay;
    }

    private void follow(String name) {
        histories.put(PartitionNames.unescape(name), new ObjectHistory(false));
    }

    private record Difference<T>(T before, T after) {}

    /** One object's changes, since the log's start or since it was last created. */
    private final class ObjectHistory {
        private final Set<String> tokensSeen = new HashSet<>();
        private final List<Difference<T>> foreign = new ArrayList<>();
        private @Nullable T beforeOurs;
        private @Nullable T last;
        private boolean foreignSinceOurs;
        private boolean raced;

        ObjectHistory(boolean replaced) {
            this.foreignSinceOurs = replaced;
        }

        void altered(Optional<T> logged, T after) {
            T before = logged.isPresent() ? logged.get() : last;
            String written = objects.parameters(after).getOrDefault(ParameterWriter.TOKEN, "");
            // Later writers keep our token, so only its first appearance is ours.
            if (written.startsWith(token) && tokensSeen.add(written)) {
                beforeOurs = beforeOurs == null ? before : beforeOurs;
                raced = foreignSinceOurs;
                foreignSinceOurs = false;
            } else {
                foreignSinceOurs = true;
                if (before != null) {
                    foreign.add(new Difference<>(before, after));
                }
            }
            last = after;
        }
    }

    void altered(String name, Optional<T> before, T after) {
        ObjectHistory history = histories.get(PartitionNames.unescape(name));
        if (history != null) {
            history.altered(before, after);
        }
    }

    /** The object was dropped, created or renamed, so what happened to it earlier no longer matters. */
    void replaced(String name) {
        histories.computeIfPresent(PartitionNames.unescape(name), (same, history) -> new ObjectHistory(true));
    }

    void allReplaced() {
        histories.replaceAll((name, history) -> new ObjectHistory(true));
    }

    /** Any of the objects may have changed without an event of its own. */
    void allTouched() {
        histories.values().forEach(history -> history.foreignSinceOurs = true);
    }

    /** Whether someone else's change came just before our last write of the object, which may have undone it. */
    boolean raced(String name) {
        ObjectHistory history = histories.get(PartitionNames.unescape(name));
        return history != null && history.raced;
    }

    /** The object as it now is, without our writes and with everybody else's. */
    T withoutOurWrites(String name, T current) {
        T repaired = copy(current);
        ObjectHistory history = histories.get(PartitionNames.unescape(name));
        if (history != null && history.beforeOurs != null && history.last != null) {
            T intended = copy(history.beforeOurs);
            history.foreign.forEach(change -> objects.applyDifference(change.before(), change.after(), intended));
            objects.applyDifference(history.last, intended, repaired);
        }
        return repaired;
    }

    private T copy(T object) {
        return objects.withParameters(object, objects.parameters(object));
    }
}
