package io.freshstats.hive.metastore;

import io.freshstats.model.Batches;
import io.freshstats.model.Column;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType;
import io.freshstats.model.Json;
import io.freshstats.model.TableName;
import io.freshstats.table.TableInfo;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.NoSuchObjectException;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.slf4j.LoggerFactory;

/** One table's column statistics, by lower-case column name. Partitions have Hive's only. */
public final class ColumnStatisticsClient {
    /** Hive 3.1 takes about a millisecond to write each, and a call should be over in seconds. */
    private static final int ROWS_PER_CALL = 2_000;

    private static final int PARTITIONS_PER_CALL = 100;

    /** The server builds one query with a term for each column, and fails if they are too many. */
    private static final int COLUMNS_PER_CALL = 200;

    /** Direct SQL reads with a flat list instead. Fewer calls are faster, as each loads all of the table's columns. */
    private static final int COLUMNS_PER_DIRECT_READ = 1_000;

    /** The metastore's limits on a parameter's value, less the room for the rest of the accuracy flag. */
    private static final int PARTITION_FLAG_BYTES = 3_900;

    private static final int TABLE_FLAG_BYTES = 32_000;

    private final Connections connections;
    private final ColumnCalls calls;
    private final boolean enginesApart;
    private final boolean partitioned;
    private final boolean allScalar;
    private final TableName table;
    private final Map<String, Column> columns;

    private ColumnStatisticsClient(
            Connections connections,
            TableInfo table,
            boolean enginesApart,
            ColumnCalls calls,
            Map<String, Column> columns) {
        this.calls = calls;
        this.connections = connections;
        this.table = table.name();
        this.enginesApart = enginesApart;
        this.partitioned = table.isPartitioned();
        this.allScalar = columns.size() == table.columns().size();
        this.columns = columns;
    }

    static ColumnStatisticsClient of(
            Connections connections, TableInfo table, boolean enginesApart, ColumnCalls calls) {
        Map<String, Column> columns = new LinkedHashMap<>();
        table.columns().stream()
                .filter(column -> column.type().isScalar())
                .forEach(column -> columns.put(column.name().toLowerCase(Locale.ROOT), column));
        return new ColumnStatisticsClient(connections, table, enginesApart, calls, columns);
    }

    /** The engines that have table-level rows of their own. Where all share one set, that counts as Impala's. */
    public List<EngineName> tableEngines() {
        return enginesApart ? List.of(EngineName.HIVE, EngineName.IMPALA) : List.of(EngineName.IMPALA);
    }

    /**
     * Whose encoding an engine's table-level rows take. Hive and Trino read none of a partitioned table, but an Impala
     * with Apache Hive's client reads Hive's.
     */
    public EngineName encodingOf(EngineName engine) {
        return partitioned ? EngineName.IMPALA : engine;
    }

    /**
     * Cuts columns into the groups that can be written between two resets of the accuracy flag. The metastore adds each
     * written column to that flag, and fails once it is too long for a parameter.
     */
    public static List<Set<String>> flagGroups(Collection<String> columns, boolean onPartitions) {
        List<Set<String>> groups = new ArrayList<>();
        int room = 0;
        for (String column : columns) {
            int bytes = (Json.write(column) + ":\"true\",").getBytes(StandardCharsets.UTF_8).length;
            if (bytes > room) {
                groups.add(new HashSet<>());
                room = onPartitions ? PARTITION_FLAG_BYTES : TABLE_FLAG_BYTES;
            }
            groups.get(groups.size() - 1).add(column);
            room -= bytes;
        }
        return groups;
    }

    /** Whether the metastore knows a column of this name and type. It does not for some tables of Spark's. */
    public boolean accepts(ColumnFigures figures) {
        return accepts(figures.name(), figures.type());
    }

    public boolean accepts(String name, ColumnType type) {
        Column column = columns.get(name.toLowerCase(Locale.ROOT));
        return column != null && column.type().kind() == type.kind();
    }

    /** Whether these lower-case names are all of the table's columns. Impala also keeps rows for nested ones. */
    public boolean areAll(Collection<String> names) {
        return allScalar && Set.copyOf(names).containsAll(columns.keySet());
    }

    /** How many partitions to read or write at once. */
    public int partitionsPerCall() {
        return Math.max(1, Math.min(PARTITIONS_PER_CALL, ROWS_PER_CALL / Math.max(1, columns.size())));
    }

    public Map<String, StoredColumn> ofTable(EngineName engine) {
        List<ColumnStatisticsObj> rows = new ArrayList<>();
        int perCall = columns.size() > COLUMNS_PER_CALL && new ServerSettings(connections).triesDirectSql()
                ? COLUMNS_PER_DIRECT_READ
                : COLUMNS_PER_CALL;
        for (List<String> some : Batches.of(List.copyOf(columns.keySet()), perCall)) {
            TableStatsRequest request = new TableStatsRequest(table.database(), table.table(), some);
            request.setEngine(engine.text());
            rows.addAll(connections
                    .read("read the column statistics of " + table, client -> client.get_table_statistics_req(request))
                    .getTableStats());
        }
        return decode(rows, encodingOf(engine));
    }

    /** By partition name. A partition without any is left out. */
    public Map<String, Map<String, StoredColumn>> ofPartitions(List<String> names) {
        if (names.isEmpty()) {
            return Map.of();
        }
        Map<String, List<ColumnStatisticsObj>> rows = new HashMap<>();
        for (List<String> some : Batches.of(List.copyOf(columns.keySet()), COLUMNS_PER_CALL)) {
            PartitionsStatsRequest request = new PartitionsStatsRequest(table.database(), table.table(), some, names);
            request.setEngine(EngineName.HIVE.text());
            connections
                    .read(
                            "read the column statistics of partitions of " + table,
                            client -> client.get_partitions_statistics_req(request))
                    .getPartStats()
                    .forEach((name, stored) -> rows.computeIfAbsent(name, same -> new ArrayList<>())
                            .addAll(stored));
        }
        Map<String, Map<String, StoredColumn>> found = new HashMap<>();
        rows.forEach((name, stored) -> found.put(name, decode(stored, EngineName.HIVE)));
        found.values().removeIf(Map::isEmpty);
        return found;
    }

    public void writeTable(EngineName engine, List<ColumnFigures> figures) {
        for (List<ColumnFigures> some : Batches.of(figures, COLUMNS_PER_CALL)) {
            ColumnStatistics statistics = encode(Optional.empty(), encodingOf(engine), some);
            statistics.setEngine(engine.text());
            if (enginesApart && encodingOf(engine) == EngineName.IMPALA) {
                // Hive 4 picks the form of its answer by this text. Impala ignores the text, and reads only longStats.
                statistics.getStatsObj().stream()
                        .filter(row -> row.getColType().equals("timestamp"))
                        .forEach(row -> row.setColType("bigint"));
            }
            connections.write(
                    "write the column statistics of " + table, client -> calls.writeTable(client, statistics));
        }
    }

    /** Deletes those of every column. */
    public void clearTable(EngineName engine) {
        delete(client -> client.delete_table_column_statistics(table.database(), table.table(), null, engine.text()));
    }

    /** One call, for the columns of one of the {@link #flagGroups}. */
    public void writePartitions(Map<String, List<ColumnFigures>> figuresByPartition) {
        List<ColumnStatistics> statistics = new ArrayList<>();
        figuresByPartition.forEach(
                (name, figures) -> statistics.add(encode(Optional.of(name), EngineName.HIVE, figures)));
        SetPartitionsStatsRequest request = new SetPartitionsStatsRequest(statistics);
        request.setEngine(EngineName.HIVE.text());
        connections.write(
                "write the column statistics of partitions of " + table,
                client -> calls.writePartitions(client, request));
    }

    public void deleteFromTable(EngineName engine, String column) {
        delete(client -> client.delete_table_column_statistics(table.database(), table.table(), column, engine.text()));
    }

    public void deleteFromPartition(String partition, String column) {
        delete(client -> client.delete_partition_column_statistics(
                table.database(), table.table(), partition, column, EngineName.HIVE.text()));
    }

    /** Deletes those of every column. */
    public void clearPartition(String partition) {
        delete(client -> client.delete_partition_column_statistics(
                table.database(), table.table(), partition, null, EngineName.HIVE.text()));
    }

    private void delete(Connections.Write delete) {
        connections.write("delete column statistics of " + table, client -> {
            try {
                delete.on(client);
            } catch (NoSuchObjectException e) {
                LoggerFactory.getLogger(ColumnStatisticsClient.class).debug("Already gone: {}", e.getMessage());
            }
        });
    }

    private ColumnStatistics encode(Optional<String> partition, EngineName engine, Collection<ColumnFigures> figures) {
        ColumnStatisticsDesc subject = new ColumnStatisticsDesc(partition.isEmpty(), table.database(), table.table());
        partition.ifPresent(subject::setPartName);
        subject.setLastAnalyzed(Instant.now().getEpochSecond());
        ColumnStatistics statistics = new ColumnStatistics(
                subject,
                figures.stream()
                        .map(column -> ColumnCodec.encode(column, engine))
                        .toList());
        statistics.setEngine(engine.text());
        return statistics;
    }

    private Map<String, StoredColumn> decode(List<ColumnStatisticsObj> stored, EngineName engine) {
        Map<String, ColumnStatisticsObj> byName = new HashMap<>();
        Set<String> duplicated = new HashSet<>();
        for (ColumnStatisticsObj row : stored) {
            String name = row.getColName().toLowerCase(Locale.ROOT);
            if (byName.put(name, row) != null) {
                duplicated.add(name);
            }
        }
        Map<String, StoredColumn> decoded = new LinkedHashMap<>();
        columns.forEach((name, column) -> {
            ColumnStatisticsObj row = byName.get(name);
            if (row != null) {
                StoredColumn one = ColumnCodec.decode(row, column.type(), engine);
                decoded.put(name, new StoredColumn(one.figures(), one.extras(), duplicated.contains(name)));
            }
        });
        return decoded;
    }
}
