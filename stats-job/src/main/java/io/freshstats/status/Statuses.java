package io.freshstats.status;

import io.freshstats.catalog.Table;
import io.freshstats.model.Background;
import io.freshstats.model.TableName;
import io.freshstats.store.Condition;
import io.freshstats.store.Condition.Fact;
import io.freshstats.store.Conditions;
import io.freshstats.store.Store;
import io.freshstats.store.StoredTable;
import io.freshstats.store.Tables;
import io.freshstats.store.queue.Job;
import io.freshstats.store.queue.JobLists;
import java.time.Instant;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells the state of one table or of all, from the store. It lists no files and changes nothing. */
public record Statuses(Store store) {
    /** The tables that are tracked, queued, or known to need attention, by name. */
    public List<TableStatus> all() {
        // Jobs are read first, so that one which ends meanwhile has left its outcome in the other two.
        Map<TableName, List<Job>> jobs = new JobLists(store)
                .open().stream().collect(Collectors.groupingBy(job -> job.work().table()));
        Map<TableName, Tables.Standing> tracked = store.tables().standings().stream()
                .collect(Collectors.toMap(table -> table.overview().name(), table -> table));
        Map<TableName, Map<Fact, Condition>> conditions = new Conditions(store).all();
        return Stream.of(tracked.keySet(), conditions.keySet(), jobs.keySet())
                .flatMap(Set::stream)
                .distinct()
                .map(name -> new Evidence(
                        name,
                        Optional.ofNullable(tracked.get(name)),
                        conditions.getOrDefault(name, Map.of()),
                        jobs.getOrDefault(name, List.of())))
                .filter(Evidence::isNoteworthy)
                .map(Evidence::status)
                .sorted(Comparator.comparing(TableStatus::name))
                .toList();
    }

    /** How many of the tables are in each state, with no state left out. */
    public static Map<Freshness, Long> count(List<TableStatus> tables) {
        Map<Freshness, Long> counts = new EnumMap<>(Freshness.class);
        Stream.of(Freshness.values()).forEach(state -> counts.put(state, 0L));
        tables.forEach(table -> counts.merge(table.state(), 1L, Long::sum));
        return counts;
    }

    /** The table's entry in {@link #all}, if it has one. */
    public Optional<TableStatus> find(TableName name) {
        return Optional.of(evidence(name)).filter(Evidence::isNoteworthy).map(Evidence::status);
    }

    /**
     * Begins to read what the store knows of a table, while the caller asks the catalog. The result gives the state
     * of the loaded table. That also shows what the store may not have heard of yet: a hold that was set or ended through
     * another store, and a table that was dropped and created again.
     */
    public Function<Table, TableStatus> beginReading(TableName name) {
        record Known(Evidence evidence, Optional<String> identity) {}
        Background<Known> known = Background.start(
                () -> new Known(evidence(name), store.tables().find(name).map(StoredTable::identity)));
        return table -> of(table, known.join().evidence(), known.join().identity());
    }

    private static TableStatus of(Table table, Evidence stored, Optional<String> identity) {
        TableName name = stored.name();
        boolean replaced = stored.tracked().isPresent() && !identity.equals(Optional.of(table.identity()));
        Map<Fact, Condition> conditions = new HashMap<>(stored.conditions());
        if (replaced) {
            conditions.keySet().retainAll(Set.of(Fact.FAILED));
        }
        conditions.remove(Fact.HELD);
        if (table.statistics().isHeld()) {
            conditions.put(Fact.HELD, new Condition(name, Fact.HELD, Instant.EPOCH));
        }
        return new Evidence(name, stored.tracked().filter(unused -> !replaced), conditions, stored.jobs()).status();
    }

    private Evidence evidence(TableName name) {
        List<Job> jobs = new JobLists(store).open(name);
        return new Evidence(name, store.tables().standing(name), new Conditions(store).of(name), jobs);
    }
}
