package io.freshstats.metastore;

import io.freshstats.model.Batches;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Json;
import io.freshstats.model.TableName;
import io.freshstats.store.Notes;
import io.freshstats.table.PartitionInfo;
import io.freshstats.table.TableInfo;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BiConsumer;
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

    private static final int EVENTS_PER_READ = 200;
    private static final int ATTEMPTS = 8;

    /** Impala may take an event that carries these for one of its own, and ignore it. */
    private static final Set<String> IMPALA_SELF_EVENT =
            Set.of("impala.events.catalogServiceId", "impala.events.catalogVersion");

    private final Metastore metastore;
    private final TableInfo table;
    private final Notes notes;
    private final Runnable checkLease;

    /** A write that has not been checked against the log yet. Its objects are partitions, or else the table: "". */
    record Watch(long afterEvent, String token, List<String> names) {}

    private interface Edit<T> {
        void apply(String name, T object, Map<String, String> parameters);
    }

    public ParameterWriter(Metastore metastore, TableInfo table, Notes notes, Runnable checkLease) {
        this.metastore = metastore;
        this.table = table;
        this.notes = notes;
        this.checkLease = checkLease;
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
                        new Alterable.TheTable(metastore, table.name()),
                        List.of(""),
                        (name, stored, parameters) -> edit.accept(Descriptions.table(stored), parameters))
                .isEmpty();
    }

    /** As {@link #editTable}, and returns the names of the partitions that do not exist. */
    public Set<String> editPartitions(List<String> names, BiConsumer<PartitionInfo, Map<String, String>> edit) {
        Set<String> missing = new HashSet<>();
        for (List<String> batch : Batches.of(names, PARTITIONS_PER_WRITE)) {
            missing.addAll(edit(
                    new Alterable.ThePartitions(metastore, table),
                    batch,
                    (name, stored, parameters) -> edit.accept(Descriptions.partition(name, stored), parameters)));
        }
        return missing;
    }

    /** Checks a write that an earlier run left unchecked, and says whether it had to be taken back. */
    public boolean recover() {
        Optional<Watch> left = notes.get(note(table.name())).map(json -> Json.read(json, Watch.class));
        if (left.isEmpty()) {
            return false;
        }
        if (position().isEmpty()) {
            LOG.warn("The last write to {} cannot be checked, as the notification log has been closed", table.name());
            forget(notes, table.name());
            return false;
        }
        Watch watch = left.get();
        return watch.names().contains("")
                ? takeBackIfRaced(new Alterable.TheTable(metastore, table.name()), watch)
                : takeBackIfRaced(new Alterable.ThePartitions(metastore, table), watch);
    }

    /** Gives up on an unchecked write, as for a table that no longer exists. */
    public static void forget(Notes notes, TableName table) {
        notes.remove(note(table));
    }

    private <T> Set<String> edit(Alterable<T> objects, List<String> names, Edit<T> edit) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            String token = newToken();
            Optional<Watch> watch = watch(token, names);
            Map<String, T> read = objects.read(names);
            Map<String, T> written = new LinkedHashMap<>();
            read.forEach((name, object) -> {
                Map<String, String> parameters = objects.parameters(object);
                edit.apply(name, object, parameters);
                if (!parameters.equals(objects.parameters(object))) {
                    written.put(name, signed(objects, object, parameters, token));
                }
            });
            boolean accepted = written.isEmpty() || write(objects, written, read);
            boolean takenBack = watch.isPresent() && takeBackIfRaced(objects, watch.get());
            if (accepted && !takenBack) {
                Set<String> missing = new HashSet<>(names);
                missing.removeAll(read.keySet());
                return missing;
            }
        }
        throw keepsChanging();
    }

    /** Says false if the server refused because an object has changed or gone since it was read. */
    private <T> boolean write(Alterable<T> objects, Map<String, T> written, Map<String, T> read) {
        checkLease.run();
        try {
            objects.write(written, read);
            return true;
        } catch (FreshstatsException e) {
            if (e.kind() == Kind.UNAVAILABLE
                    || objects.read(List.copyOf(read.keySet())).equals(read)) {
                throw e;
            }
            return false;
        }
    }

    private Optional<Watch> watch(String token, List<String> names) {
        OptionalLong position = position();
        if (position.isEmpty()) {
            return Optional.empty();
        }
        Watch watch = new Watch(position.getAsLong(), token, names);
        checkLease.run();
        notes.put(note(table.name()), Json.write(watch));
        return Optional.of(watch);
    }

    /** Absent where the log is off, or closed to us. */
    private OptionalLong position() {
        try {
            long id = metastore.currentEventId();
            return id > 0 ? OptionalLong.of(id) : OptionalLong.empty();
        } catch (FreshstatsException e) {
            if (e.kind() == Kind.UNAVAILABLE) {
                throw e;
            }
            LOG.debug("Writing to {} without the notification log: {}", table.name(), e.getMessage());
            return OptionalLong.empty();
        }
    }

    private <T> boolean takeBackIfRaced(Alterable<T> objects, Watch watch) {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Replay<T> replay = replay(objects, watch);
            List<String> raced = watch.names().stream().filter(replay::raced).toList();
            Map<String, T> read = raced.isEmpty() ? Map.of() : objects.read(raced);
            Map<String, T> written = new LinkedHashMap<>();
            String token = watch.token() + "." + newToken();
            read.forEach((name, current) -> {
                T repaired = replay.withoutOurWrites(name, current);
                if (!signed(objects, repaired, token).equals(signed(objects, current, token))) {
                    written.put(name, signed(objects, repaired, token));
                }
            });
            if (written.isEmpty()) {
                notes.remove(note(table.name()));
                return attempt > 0;
            }
            LOG.info("{} changed during a write of its statistics; restoring that change", table.name());
            write(objects, written, read);
        }
        throw keepsChanging();
    }

    private <T> Replay<T> replay(Alterable<T> objects, Watch watch) {
        Replay<T> replay = new Replay<>(objects, watch.names(), watch.token());
        long after = watch.afterEvent();
        List<Notification> events;
        do {
            events = metastore.notifications(after, EVENTS_PER_READ);
            for (Notification event : events) {
                after = event.id();
                if (event.database().equalsIgnoreCase(table.name().database())
                        && event.table().equalsIgnoreCase(table.name().table())
                        && event.type().matches("(CREATE|ADD|ALTER|DROP)_(TABLE|PARTITIONS?)")) {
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
        } while (events.size() >= EVENTS_PER_READ);
        return replay;
    }

    private static <T> T signed(Alterable<T> objects, T object, String token) {
        return signed(objects, object, objects.parameters(object), token);
    }

    private static <T> T signed(Alterable<T> objects, T object, Map<String, String> parameters, String token) {
        parameters.keySet().removeAll(IMPALA_SELF_EVENT);
        parameters.put(TOKEN, token);
        return objects.withParameters(object, parameters);
    }

    private static String newToken() {
        return "%016x".formatted(ThreadLocalRandom.current().nextLong());
    }

    private static String note(TableName table) {
        return "unchecked-write:" + table;
    }

    private FreshstatsException keepsChanging() {
        return new FreshstatsException(
                Kind.BUSY,
                table.name() + " keeps changing while its statistics are written. Try again when its DDL is over.");
    }
}
