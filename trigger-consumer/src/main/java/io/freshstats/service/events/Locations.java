package io.freshstats.service.events;

import io.freshstats.metastore.Metastore;
import io.freshstats.model.Column;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.service.work.Triggers;
import io.freshstats.table.TableInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the included tables and partitions that hold a file. Locations are compared without their scheme, as one
 * bucket goes by s3, s3a and s3n. For use by one thread.
 */
final class Locations {
    private static final Logger LOG = LoggerFactory.getLogger(Locations.class);
    private static final Duration LIFETIME = Duration.ofMinutes(15);
    private static final Duration SHORTEST_REST = Duration.ofSeconds(2);

    /** A table's folder, or that of a partition which is not where its name would put it. */
    private record Owner(TableName table, List<String> keys, Optional<String> partition) {}

    private final Metastore metastore;
    private final Scope scope;
    private Map<String, List<Owner>> owners = Map.of();
    /** For each partition that was fetched, its folder if that is unusual, or else empty text. */
    private Map<TableName, Map<String, String>> partitionFolders = Map.of();

    private Instant loaded = Instant.EPOCH;
    private Instant nextLoad = Instant.EPOCH;
    private Instant expiry = Instant.EPOCH;

    Locations(Metastore metastore, Scope scope) {
        this.metastore = metastore;
        this.scope = scope;
    }

    /** The refreshes that a change to {@code BUCKET/KEY} calls for. */
    List<RefreshRequest> holding(String path, Instant changed) throws InterruptedException {
        if (Instant.now().isAfter(expiry)) {
            partitionFolders = Map.of();
            load();
            expiry = Instant.now().plus(LIFETIME);
        }
        Optional<List<RefreshRequest>> found = find(path);
        // The table may be newer than the index. A message from a clock that runs ahead must not cost a load each.
        if (found.isEmpty()
                && changed.isAfter(loaded)
                && (changed.isBefore(Instant.now()) || Instant.now().isAfter(nextLoad))) {
            Thread.sleep(Math.max(0, Duration.between(Instant.now(), nextLoad).toMillis()));
            load();
            found = find(path);
        }
        return found.orElse(List.of());
    }

    /** Absent if no known folder holds the file. Tables may share a folder, or lie inside each other's. */
    private Optional<List<RefreshRequest>> find(String path) {
        boolean known = false;
        List<RefreshRequest> requests = new ArrayList<>();
        for (int slash = path.indexOf('/'); slash >= 0; slash = path.indexOf('/', slash + 1)) {
            for (Owner owner : owners.getOrDefault(path.substring(0, slash), List.of())) {
                known = true;
                request(owner, List.of(path.substring(slash + 1).split("/", -1)))
                        .ifPresent(requests::add);
            }
        }
        return known ? Optional.of(requests) : Optional.empty();
    }

    private static Optional<RefreshRequest> request(Owner owner, List<String> steps) {
        int depth = owner.keys().size();
        boolean named = depth > 0 && steps.size() > depth;
        for (int i = 0; named && i < depth; i++) {
            named = steps.get(i).startsWith(owner.keys().get(i) + "=");
        }
        Stream<String> inside = steps.stream().skip(named ? depth : 0);
        if (inside.anyMatch(step -> step.startsWith("_") || step.startsWith("."))) {
            return Optional.empty();
        }
        Optional<String> partition = named ? Optional.of(String.join("/", steps.subList(0, depth))) : owner.partition();
        RefreshRequest request = RefreshRequest.of(owner.table(), Triggers.OBJECT);
        return Optional.of(
                partition.map(name -> request.withPartitions(Set.of(name))).orElse(request));
    }

    /** Reads every included table, and the partitions not seen before. */
    private void load() {
        Instant start = Instant.now();
        Map<String, List<Owner>> newOwners = new HashMap<>();
        Map<TableName, Map<String, String>> newFolders = new HashMap<>();
        for (TableName name : scope.tables(metastore)) {
            try {
                metastore.table(name).ifPresent(table -> {
                    List<String> keys =
                            table.partitionKeys().stream().map(Column::name).toList();
                    add(newOwners, folder(table.storage().location()), new Owner(name, keys, Optional.empty()));
                    Map<String, String> folders = table.isPartitioned() ? partitionFolders(table) : Map.of();
                    folders.forEach((partition, folder) ->
                            add(newOwners, folder, new Owner(name, List.of(), Optional.of(partition))));
                    newFolders.put(name, folders);
                });
            } catch (FreshstatsException e) {
                if (e.kind() == FreshstatsException.Kind.UNAVAILABLE) {
                    throw e;
                }
                LOG.debug("Object events leave out {}: {}", name, e.getMessage());
            }
        }
        owners = newOwners;
        partitionFolders = newFolders;
        loaded = start;
        // Events for files outside any table may keep the metastore busy for a fifth of the time at most.
        nextLoad = Instant.now()
                .plus(SHORTEST_REST)
                .plus(Duration.between(start, Instant.now()).multipliedBy(4));
    }

    private static void add(Map<String, List<Owner>> owners, String folder, Owner owner) {
        if (!folder.isEmpty()) {
            owners.computeIfAbsent(folder, key -> new ArrayList<>()).add(owner);
        }
    }

    private Map<String, String> partitionFolders(TableInfo table) {
        Map<String, String> known = partitionFolders.getOrDefault(table.name(), Map.of());
        Map<String, String> folders = new HashMap<>();
        List<String> unknown = new ArrayList<>();
        for (String name : metastore.partitionNames(table.name())) {
            String folder = known.get(name);
            if (folder == null) {
                unknown.add(name);
            } else {
                folders.put(name, folder);
            }
        }
        String root = folder(table.storage().location());
        metastore.forEachPartition(table, unknown, partition -> {
            String folder = folder(partition.storage().location());
            folders.put(partition.name(), folder.equals(root + "/" + partition.name()) ? "" : folder);
        });
        return folders;
    }

    private static String folder(String location) {
        return location.replaceFirst("^([A-Za-z][A-Za-z0-9+.-]*:)?/+", "").replaceFirst("/+$", "");
    }
}
