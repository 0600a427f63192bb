package io.freshstats.service.events;

import static io.freshstats.model.FreshstatsException.usage;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.freshstats.metastore.PartitionNames;
import io.freshstats.model.Column;
import io.freshstats.model.ColumnType;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.service.events.ThriftObject.Shape;
import io.freshstats.service.work.Triggers;
import io.freshstats.service.work.Works;
import io.freshstats.store.queue.Request;
import io.freshstats.store.queue.Work.Priority;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The messages of Hive's notification log. A body does not say what type of event it is, so its fields must. */
final class HiveEvents {
    /** Writers often register a table or partition first, and say nothing when its files have landed. */
    private static final Duration SECOND_LOOK = Duration.ofMinutes(1);

    private static final String GZIP_IN_BASE64 = "H4sI";

    private final Scope scope;

    HiveEvents(Scope scope) {
        this.scope = scope;
    }

    /** Reads a body, or a whole event with the body as its {@code message}. */
    List<Request> read(byte[] bytes) {
        JsonNode json = decode(bytes);
        return read(
                json.path("message").isTextual()
                        ? decode(json.path("message").textValue().getBytes(UTF_8))
                        : json);
    }

    private static JsonNode decode(byte[] bytes) {
        if (new String(bytes, 0, Math.min(bytes.length, GZIP_IN_BASE64.length()), US_ASCII).equals(GZIP_IN_BASE64)) {
            return Bodies.object(Bodies.gunzip(Bodies.base64(bytes)));
        }
        boolean gzip = bytes.length > 1 && bytes[0] == 0x1f && bytes[1] == (byte) 0x8b;
        return Bodies.object(gzip ? Bodies.gunzip(bytes) : bytes);
    }

    private List<Request> read(JsonNode body) {
        if (!body.path("db").isTextual() || !body.path("table").isTextual()) {
            if (body.has("servicePrincipal")) {
                return List.of(); // About a database, a function, a transaction or column statistics.
            }
            throw usage("The message is not a Hive notification: it has no \"db\" and \"table\"");
        }
        TableName table =
                new TableName(body.path("db").textValue(), body.path("table").textValue());
        boolean truncated = body.path("isTruncateOp").asBoolean();
        if (body.hasNonNull("tableObjAfterJson")) {
            ThriftObject before = ThriftObject.read(body.path("tableObjBeforeJson"), Shape.TABLE);
            ThriftObject after = ThriftObject.read(body.path("tableObjAfterJson"), Shape.TABLE);
            return !truncated && after.holdsSameDataAs(before)
                    ? List.of()
                    : Stream.of(before.tableName(), after.tableName())
                            .distinct()
                            .flatMap(name -> wholeTable(name).stream())
                            .toList();
        }
        if (!scope.covers(table)) {
            return List.of();
        }
        List<String> keys = body.hasNonNull("tableObjJson")
                ? ThriftObject.read(body.path("tableObjJson"), Shape.TABLE).partitionKeys()
                : List.of();
        if (body.hasNonNull("partitionObjAfterJson")) {
            ThriftObject before = ThriftObject.read(body.path("partitionObjBeforeJson"), Shape.PARTITION);
            ThriftObject after = ThriftObject.read(body.path("partitionObjAfterJson"), Shape.PARTITION);
            return !truncated && after.holdsSameDataAs(before)
                    ? List.of()
                    : List.of(now(refresh(table, names(keys, Stream.of(before, after)))));
        }
        List<Request> requests = new ArrayList<>(List.of(now(refresh(table, partitions(body, keys)))));
        if (body.has("partitionFiles")) {
            Set<String> empty = names(
                    keys,
                    body.path("partitionListJson")
                            .valueStream()
                            .map(text -> ThriftObject.read(text, Shape.PARTITION))
                            .filter(partition -> !partition.hasFiles()));
            if (!empty.isEmpty()) {
                requests.add(later(refresh(table, empty)));
            }
        } else if (keys.isEmpty()
                && body.path("files").isArray()
                && body.path("files").isEmpty()) {
            requests.add(later(refresh(table, Set.of())));
        }
        return requests;
    }

    /** A look at the whole table, if it is included. */
    List<Request> wholeTable(TableName table) {
        return scope.covers(table) ? List.of(now(refresh(table, Set.of()))) : List.of();
    }

    /** The partitions that were added, dropped or written to. None means the whole table. */
    private static Set<String> partitions(JsonNode body, List<String> keys) {
        if (body.hasNonNull("ptnObjJson")) {
            return names(keys, Stream.of(ThriftObject.read(body.path("ptnObjJson"), Shape.PARTITION)));
        }
        List<JsonNode> valuesByKey = body.has("partKeyVals")
                ? List.of(body.path("partKeyVals"))
                : body.path("partitions").valueStream().toList();
        Set<String> names = new HashSet<>();
        for (JsonNode values : valuesByKey) {
            List<String> order = new ArrayList<>(keys);
            if (keys.isEmpty()) {
                values.fieldNames().forEachRemaining(order::add);
            }
            if (order.isEmpty() || !order.stream().allMatch(values::hasNonNull)) {
                return Set.of();
            }
            names.add(name(
                    order, order.stream().map(key -> values.path(key).asText()).toList()));
        }
        return names;
    }

    private static Set<String> names(List<String> keys, Stream<ThriftObject> partitions) {
        return partitions
                .map(ThriftObject::partitionValues)
                .filter(values -> !keys.isEmpty() && values.size() == keys.size())
                .map(values -> name(keys, values))
                .collect(Collectors.toSet());
    }

    private static String name(List<String> keys, List<String> values) {
        return PartitionNames.name(
                IntStream.range(0, keys.size())
                        .mapToObj(i -> new Column(keys.get(i), ColumnType.parse("string"), i))
                        .toList(),
                values);
    }

    private static RefreshRequest refresh(TableName table, Set<String> partitions) {
        RefreshRequest request = RefreshRequest.of(table, Triggers.NOTIFICATION);
        return partitions.isEmpty() ? request : request.withPartitions(partitions);
    }

    private static Request now(RefreshRequest request) {
        return Request.of(Works.of(request, Priority.EVENT));
    }

    private static Request later(RefreshRequest request) {
        return new Request(Works.of(request, Priority.FILES), SECOND_LOOK, Optional.empty(), false);
    }
}
