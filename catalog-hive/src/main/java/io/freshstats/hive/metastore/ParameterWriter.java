package io.freshstats.hive.metastore;

import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Json;
import io.freshstats.model.TableName;
import io.freshstats.store.Durability;
import io.freshstats.store.Lease;
import io.freshstats.store.Notes;
import io.freshstats.table.PartitionInfo;
import io.freshstats.table.TableInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Changes the parameters of a table or its partitions without undoing anybody's DDL.
 *
 * <p>The metastore takes only whole objects, so a write undoes whatever changed since its read. Each write therefore
 * follows its read at once and carries a token. If the notification log then shows another's change just before the
 * token, the write is taken back, which restores that change, and made again from a new read. The position in the log
 * is stored first, so that {@link #recover} can do the same after a crash.
 */
public final class ParameterWriter {
    /** The parameter that holds the token of an object's last write by freshstats. */
    public static final String TOKEN = "freshstats.write";

    private static final Logger LOG = LoggerFactory.getLogger(ParameterWriter.class);

    /** The time from read to write grows with the batch. */
    private static final int PARTITIONS_PER_WRITE = 10;

    private static final int ATTEMPTS = 8;

    /** Impala may take an event that carries these for one of its own, and ignore it. */
    public static final Set<String> IMPALA_SELF_EVENT =
            Set.of("impala.events.catalogServiceId", "impala.events.catalogVersion");

    private final Metastore metastore;
    private final TableInfo table;
    private final Notes notes;
    private final Lease lease;
    private final WriteGuard guard;
    private final boolean guarded;
    private final String id;
    private final WriteTurns.Pace partitionPace = WriteTurns.Pace.unknown();

    /** A write that has not been checked against the log yet. The names are those of partitions, or empty text for the table. */
    record UncheckedWrite(long afterEvent, String token, List<String> names) {}

    /** Of one read and write: the objects that exist, whether the edit changed any, and whether the write may stand. */
    private record Outcome(Set<String> found, boolean changed, boolean accepted) {}

    private interface Edit<T> {
        void apply(String name, T object, Map<String, String> parameters);
    }

    private ParameterWriter(
            Metastore metastore,
            TableInfo table,
            Notes notes,
            Lease lease,
            WriteGuard guard,
            boolean guarded,
            String id) {
        this.metastore = metastore;
        this.table = table;
        this.notes = notes;
        this.lease = lease;
        this.guard = guard;
        this.guarded = guarded;
        this.id = id;
    }

    /** A writer with a new id. {@code guarded} is what {@link WriteGuard#check} said. */
    public static ParameterWriter open(
            Metastore metastore, TableInfo table, Notes notes, Lease lease, WriteGuard guard, boolean guarded) {
        return new ParameterWriter(metastore, table, notes.fencedBy(lease), lease, guard, guarded, newToken());
    }

    /** What every token of this writer starts with. */
    public String id() {
        return id;
    }

    /** The {@link #id} of whoever last wrote these parameters for freshstats, or empty text. */
    public static String writerOf(Map<String, String> parameters) {
        return parameters.getOrDefault(TOKEN, "").replaceFirst("[-.].*", "");
    }

    /**
     * Changes the table's parameters.
     *
     * @param edit is given the table as it now is, and changes a copy of its parameters. It may run more than once. If
     *     it changes nothing, nothing is written.
     * @return whether the table exists
     */
    public boolean editTable(BiConsumer<TableInfo, Map<String, String>> edit) {
        return edit(
                        WriteLane.of(table.name()).get(0),
                        new Alterable.OfTable(metastore, table.name()),
                        List.of(""),
                        (name, stored, parameters) -> edit.accept(Descriptions.table(stored), parameters))
                .isEmpty();
    }

    /**
     * As {@link #editTable}, and returns the names of the partitions that do not exist. The edit may run on another
     * thread, but never on two at once.
     */
    public Set<String> editPartitions(List<String> names, BiConsumer<PartitionInfo, Map<String, String>> edit) {
        boolean inTwoLanes = names.size() > 2 * PARTITIONS_PER_WRITE && writesBatches();
        Deque<String> left = new ArrayDeque<>(names);
        Set<String> missing = ConcurrentHashMap.newKeySet();
        Predicate<WriteLane> editBatch = lane -> {
            // The partition that two lanes leave out makes up for the moment that a read may wait for its turn.
            List<String> batch = nextBatch(left, PARTITIONS_PER_WRITE - (inTwoLanes ? 1 : 0));
            if (!batch.isEmpty()) {
                missing.addAll(edit(
                        lane,
                        new Alterable.OfPartitions(metastore, table),
                        batch,
                        (name, stored, parameters) -> edit.accept(Descriptions.partition(name, stored), parameters)));
            }
            return !batch.isEmpty();
        };
        WriteLane.run(WriteLane.of(table.name(), partitionPace).subList(0, inTwoLanes ? 2 : 1), editBatch);
        return missing;
    }

    private boolean writesBatches() {
        return guarded && !metastore.eventLog().hasBulkAlters();
    }

    /** Batches are of nearly equal size, so that each write takes about as long as the last. */
    private synchronized List<String> nextBatch(Deque<String> left, int limit) {
        if (left.isEmpty()) {
            return List.of();
        }
        double batches = writesBatches() ? Math.ceil((double) left.size() / limit) : left.size();
        return Stream.generate(left::remove)
                .limit((long) Math.ceil(left.size() / batches))
                .toList();
    }

    /** Checks the writes that an earlier run left unchecked, and says whether any had to be taken back. */
    public boolean recover() {
        boolean takenBack = false;
        for (WriteLane lane : WriteLane.of(table.name())) {
            takenBack |= recover(lane);
        }
        return takenBack;
    }

    private boolean recover(WriteLane lane) {
        Optional<UncheckedWrite> left = notes.get(lane.note()).map(json -> Json.read(json, UncheckedWrite.class));
        if (left.isEmpty()) {
            return false;
        }
        if (!guarded) {
            LOG.warn("The last write to {} cannot be checked, as the notification log has been closed", table.name());
            forget(notes, table.name());
            return false;
        }
        UncheckedWrite unchecked = left.get();
        return unchecked.names().contains("")
                ? takeBackIfRaced(lane, new Alterable.OfTable(metastore, table.name()), unchecked, false)
                : takeBackIfRaced(lane, new Alterable.OfPartitions(metastore, table), unchecked, false);
    }

    /** Gives up on the unchecked writes, as for a table that no longer exists. */
    public static void forget(Notes notes, TableName table) {
        WriteLane.of(table).forEach(lane -> notes.remove(lane.note()));
    }

    private <T> Set<String> edit(WriteLane lane, Alterable<T> objects, List<String> names, Edit<T> edit) {
        CompareAndSet compare = new CompareAndSet(guard);
        return Attempts.firstOf(
                ATTEMPTS,
                before -> {
                    String token = id + "-" + newToken();
                    Optional<UncheckedWrite> unchecked = noteUnchecked(lane, token, names);
                    Outcome outcome = lane.turns().take(() -> objects.read(names), read -> {
                        Map<String, T> written = edited(objects, read, edit, token);
                        return new Outcome(
                                read.keySet(),
                                !written.isEmpty(),
                                written.isEmpty() || write(objects, written, read, compare));
                    });
                    boolean takenBack = unchecked.isPresent()
                            && takeBackIfRaced(lane, objects, unchecked.get(), outcome.accepted() && outcome.changed());
                    Set<String> missing = new HashSet<>(names);
                    missing.removeAll(outcome.found());
                    return outcome.accepted() && !takenBack ? Optional.of(missing) : Optional.<Set<String>>empty();
                },
                keepsChanging());
    }

    /** The objects that the edit changes. */
    private <T> Map<String, T> edited(Alterable<T> objects, Map<String, T> read, Edit<T> edit, String token) {
        Map<String, T> edited = new LinkedHashMap<>();
        read.forEach((name, object) -> {
            Map<String, String> parameters = objects.parameters(object);
            edit.apply(name, object, parameters);
            if (!parameters.equals(objects.parameters(object))) {
                edited.put(name, withToken(objects, object, parameters, token));
            }
        });
        return edited;
    }

    /** Says false if the write must be made again from a new read, as when an object has changed or gone. */
    private <T> boolean write(
            Alterable<T> objects, Map<String, T> written, Map<String, T> read, CompareAndSet compare) {
        boolean compares = objects instanceof Alterable.OfTable && compare.isUsable();
        lease.check();
        try {
            objects.write(written, compares ? read : Map.of());
            compare.writeSucceeded();
            return true;
        } catch (FreshstatsException e) {
            if (e.kind() == Kind.UNAVAILABLE) {
                throw e;
            }
            if (objects.read(List.copyOf(read.keySet())).equals(read)) {
                if (!compares) {
                    throw e;
                }
                LOG.debug("Writing {} again without compare-and-set: {}", table.name(), e.getMessage());
                compare.failedWithoutConflict();
            }
            return false;
        }
    }

    private Optional<UncheckedWrite> noteUnchecked(WriteLane lane, String token, List<String> names) {
        if (!guarded) {
            return Optional.empty();
        }
        UncheckedWrite unchecked = new UncheckedWrite(metastore.currentEventId(), token, names);
        notes.put(lane.note(), Json.write(unchecked));
        return Optional.of(unchecked);
    }

    /** @param wrote whether the watched write is known to have been applied, so that the log must have moved */
    private <T> boolean takeBackIfRaced(WriteLane lane, Alterable<T> objects, UncheckedWrite unchecked, boolean wrote) {
        CompareAndSet compare = new CompareAndSet(guard);
        return Attempts.firstOf(
                ATTEMPTS,
                before -> {
                    Replay<T> replay = Replay.of(objects, unchecked.names(), unchecked.token());
                    if (!metastore
                                    .eventLog()
                                    .forEachSince(unchecked.afterEvent(), event -> replay(objects, event, replay))
                            && wrote) {
                        guard.writeWentUnrecorded(unchecked.afterEvent());
                    }
                    List<String> raced =
                            unchecked.names().stream().filter(replay::raced).toList();
                    if (!raced.isEmpty()
                            && lane.turns()
                                    .take(
                                            () -> objects.read(raced),
                                            read -> repair(objects, read, replay, unchecked, compare))) {
                        // The next attempt finds out from the log whether this write arrived and whether it raced too.
                        return Optional.<Boolean>empty();
                    }
                    // If a power failure brings the note back, the write is only checked once more.
                    notes.remove(lane.note(), Durability.DEFERRED);
                    return Optional.of(before > 0);
                },
                keepsChanging());
    }

    /** Takes our writes back, and says whether that needed a write. */
    private <T> boolean repair(
            Alterable<T> objects,
            Map<String, T> read,
            Replay<T> replay,
            UncheckedWrite unchecked,
            CompareAndSet compare) {
        Map<String, T> written = new LinkedHashMap<>();
        String token = unchecked.token() + "." + newToken();
        read.forEach((name, current) -> {
            T repaired = replay.withoutOurWrites(name, current);
            if (!withToken(objects, repaired, token).equals(withToken(objects, current, token))) {
                written.put(name, withToken(objects, repaired, token));
            }
        });
        if (!written.isEmpty()) {
            LOG.info("{} changed during a write of its statistics; restoring that change", table.name());
            write(objects, written, read, compare);
        }
        return !written.isEmpty();
    }

    private <T> void replay(Alterable<T> objects, Notification event, Replay<T> replay) {
        if (event.database().equalsIgnoreCase(table.name().database())
                && event.table().equalsIgnoreCase(table.name().table())
                && event.type().matches("(CREATE|ADD|ALTER|DROP)_(TABLE|PARTITIONS?)")
                && metastore.isOwn(event)) {
            try (InputStream json = event.json()) {
                objects.replay(event.type(), Json.MAPPER.readTree(json), replay);
            } catch (IOException e) {
                LOG.warn(
                        "Event {} of {} is unreadable, so DDL that raced with a write may be lost: {}",
                        event.id(),
                        table.name(),
                        FreshstatsException.describe(e));
            }
        }
    }

    private <T> T withToken(Alterable<T> objects, T object, String token) {
        return withToken(objects, object, objects.parameters(object), token);
    }

    private <T> T withToken(Alterable<T> objects, T object, Map<String, String> parameters, String token) {
        parameters.keySet().removeAll(IMPALA_SELF_EVENT);
        if (metastore.versionsStatistics(table)) {
            // The server lets only a transaction restore Hive's flag, and a write that kept it could put an old count
            // under it.
            parameters.computeIfPresent("COLUMN_STATS_ACCURATE", (key, flag) -> flag.equals("{}") ? flag : null);
        }
        parameters.put(TOKEN, token);
        return objects.withParameters(object, parameters);
    }

    private static String newToken() {
        return "%016x".formatted(ThreadLocalRandom.current().nextLong());
    }

    private String keepsChanging() {
        return table.name() + " keeps changing while its statistics are written. Try again when its DDL is over.";
    }
}
