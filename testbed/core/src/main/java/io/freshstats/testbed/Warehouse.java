package io.freshstats.testbed;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.GetTableRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.apache.thrift.transport.TTransportException;
import org.jspecify.annotations.Nullable;

/**
 * A database of its own in a real metastore, changed as loaders and DDL would change it, with no code of freshstats.
 * Tables are named without their database, and the partition of an unpartitioned table is "".
 */
public final class Warehouse implements AutoCloseable {
    private static final String HIVE_IO = "org.apache.hadoop.hive.ql.io.";

    private final URI metastore;
    private final Path folder;
    private final String database;
    private @Nullable Connection duckDb;

    /** How a table or partition is stored. */
    public record Format(String input, String output, String serde) {
        public static final Format PARQUET = new Format(
                HIVE_IO + "parquet.MapredParquetInputFormat",
                HIVE_IO + "parquet.MapredParquetOutputFormat",
                HIVE_IO + "parquet.serde.ParquetHiveSerDe");
        public static final Format ORC =
                new Format(HIVE_IO + "orc.OrcInputFormat", HIVE_IO + "orc.OrcOutputFormat", HIVE_IO + "orc.OrcSerde");
        public static final Format TEXT = lines("org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe");
        public static final Format CSV = lines("org.apache.hadoop.hive.serde2.OpenCSVSerde");
        public static final Format JSON = lines("org.apache.hive.hcatalog.data.JsonSerDe");
        public static final Format AVRO = new Format(
                HIVE_IO + "avro.AvroContainerInputFormat",
                HIVE_IO + "avro.AvroContainerOutputFormat",
                "org.apache.hadoop.hive.serde2.avro.AvroSerDe");

        public static Format lines(String serde) {
            return new Format(
                    "org.apache.hadoop.mapred.TextInputFormat", HIVE_IO + "HiveIgnoreKeyTextOutputFormat", serde);
        }

        public void applyTo(StorageDescriptor storage) {
            storage.setInputFormat(input);
            storage.setOutputFormat(output);
            storage.getSerdeInfo().setSerializationLib(serde);
        }
    }

    /** A Thrift call. */
    public interface Call<T> {
        T on(ThriftHiveMetastore.Client client) throws TException;
    }

    /** A Thrift call that returns nothing. */
    public interface Change {
        void on(ThriftHiveMetastore.Client client) throws TException;
    }

    /** Creates a database with a new name. */
    public Warehouse(String metastoreUri, Path folder) {
        this(metastoreUri, folder, "db_" + UUID.randomUUID().toString().substring(0, 8));
    }

    public Warehouse(String metastoreUri, Path folder, String database) {
        this.metastore = URI.create(metastoreUri);
        this.folder = folder.toAbsolutePath().resolve(database);
        this.database = database;
        change(client -> client.create_database(new Database(database, "", "file:" + this.folder, new HashMap<>())));
    }

    public String database() {
        return database;
    }

    /** {@code DB.TABLE}. */
    public String name(String table) {
        return database + "." + table;
    }

    /** Each call has its own connection, so that it works from any thread and after a restart. */
    public <T> T call(Call<T> call) {
        try (TSocket socket = open()) {
            return call.on(new ThriftHiveMetastore.Client(new TBinaryProtocol(socket)));
        } catch (TException e) {
            throw new IllegalStateException(e);
        }
    }

    private TSocket open() throws TTransportException {
        TSocket socket = new TSocket(metastore.getHost(), metastore.getPort(), 180_000);
        socket.open();
        return socket;
    }

    public void change(Change change) {
        call(client -> {
            change.on(client);
            return true;
        });
    }

    /** Creates an external Parquet table. Columns and keys are written like {@code id int, price decimal(9,2)}. */
    public void createTable(String table, String columns, String partitionKeys) {
        createTable(table, columns, partitionKeys, unchanged -> {});
    }

    public void createTable(String table, String columns, String partitionKeys, Consumer<Table> adjust) {
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(fields(columns));
        storage.setLocation("file:" + folder(table, ""));
        storage.setSerdeInfo(new SerDeInfo(table, "", new HashMap<>()));
        storage.setParameters(new HashMap<>());
        Format.PARQUET.applyTo(storage);
        Table created = new Table();
        created.setDbName(database);
        created.setTableName(table);
        created.setOwner("loader");
        created.setTableType("EXTERNAL_TABLE");
        created.setSd(storage);
        created.setPartitionKeys(fields(partitionKeys));
        created.setParameters(new HashMap<>(Map.of("EXTERNAL", "TRUE")));
        adjust.accept(created);
        change(client -> client.create_table(created));
    }

    public static List<FieldSchema> fields(String columns) {
        List<FieldSchema> fields = new ArrayList<>();
        for (String column : columns.split(",\\s+", -1)) {
            if (!column.isBlank()) {
                String[] nameAndType = column.strip().split("\\s+", 2);
                fields.add(new FieldSchema(nameAndType[0], nameAndType[1], ""));
            }
        }
        return fields;
    }

    public Table table(String table) {
        return call(client -> client.get_table_req(new GetTableRequest(database, table)))
                .getTable();
    }

    public void alterTable(String table, Consumer<Table> adjust) {
        Table altered = table(table);
        adjust.accept(altered);
        change(client -> client.alter_table_with_environment_context(database, table, altered, keepStatistics()));
    }

    public void dropTable(String table) {
        change(client -> client.drop_table(database, table, false));
    }

    /** Registers partitions by their escaped names, each at {@link #folder}. */
    public void addPartitions(String table, String... names) {
        StorageDescriptor template = table(table).getSd();
        List<Partition> partitions = new ArrayList<>();
        for (String name : names) {
            StorageDescriptor storage = template.deepCopy();
            storage.setLocation("file:" + folder(table, name));
            partitions.add(new Partition(values(name), database, table, 0, 0, storage, new HashMap<>()));
        }
        for (int from = 0; from < partitions.size(); from += 250) {
            List<Partition> batch = partitions.subList(from, Math.min(partitions.size(), from + 250));
            call(client -> client.add_partitions(batch));
        }
    }

    public static List<String> values(String partition) {
        return Arrays.stream(partition.split("/", -1))
                .map(part -> URLDecoder.decode(
                        part.substring(part.indexOf('=') + 1).replace("+", "%2B"), StandardCharsets.UTF_8))
                .toList();
    }

    public Partition partition(String table, String name) {
        return call(client -> client.get_partitions_by_names(database, table, List.of(name)))
                .get(0);
    }

    public void alterPartition(String table, String name, Consumer<Partition> adjust) {
        Partition altered = partition(table, name);
        adjust.accept(altered);
        change(client ->
                client.alter_partitions_with_environment_context(database, table, List.of(altered), keepStatistics()));
    }

    /** Unregisters a partition, and leaves its files. */
    public void dropPartition(String table, String name) {
        call(client -> client.drop_partition(database, table, values(name), false));
    }

    private static EnvironmentContext keepStatistics() {
        return new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true"));
    }

    /** The table's {@code numRows}, or -1. */
    public long rows(String table) {
        return Long.parseLong(table(table).getParameters().getOrDefault("numRows", "-1"));
    }

    /** A partition's {@code numRows}, or -1. */
    public long rows(String table, String partition) {
        return Long.parseLong(partition(table, partition).getParameters().getOrDefault("numRows", "-1"));
    }

    /** A column's table-level statistics, as Impala asks for them. */
    public Optional<ColumnStatisticsData> statistics(String table, String column) {
        TableStatsRequest request = new TableStatsRequest(database, table, List.of(column));
        request.setEngine("impala");
        return call(client -> client.get_table_statistics_req(request)).getTableStats().stream()
                .map(ColumnStatisticsObj::getStatsData)
                .findFirst();
    }

    /** An integer or string column's NDV, or -1. */
    public long ndv(String table, String column) {
        return statistics(table, column)
                .map(data -> data.isSetStringStats()
                        ? data.getStringStats().getNumDVs()
                        : data.getLongStats().getNumDVs())
                .orElse(-1L);
    }

    /** The id of the metastore's last event. It moves with every write, to any database. */
    public long lastEventId() {
        return call(client -> client.get_current_notificationEventId()).getEventId();
    }

    /** Where a table's or partition's files go unless it is relocated. */
    public Path folder(String table, String partition) {
        return folder.resolve(table).resolve(partition);
    }

    /** Writes the rows of a DuckDB query, such as {@code SELECT range::INT AS id FROM range(100)}, as Parquet. */
    public Path writeParquet(String table, String partition, String file, String query) {
        return writeParquet(folder(table, partition).resolve(file), query, "");
    }

    /**
     * The file appears whole, as a loader's does.
     *
     * @param options more of DuckDB's COPY options, each after a comma
     */
    public synchronized Path writeParquet(Path file, String query, String options) {
        try (Statement statement = duckDb().createStatement()) {
            Path staged = Files.createDirectories(Objects.requireNonNull(file.getParent()))
                    .resolve("." + UUID.randomUUID());
            statement.execute("COPY (%s) TO '%s' (FORMAT parquet%s)"
                    .formatted(query, staged.toString().replace("'", "''"), options));
            return Files.move(staged, file, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException | SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The first row of a DuckDB query whose columns are all integers, for answers computed another way. */
    public synchronized List<Long> query(String query) {
        try (Statement statement = duckDb().createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            List<Long> values = new ArrayList<>();
            for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
                values.add(row.getLong(i));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private Connection duckDb() throws SQLException {
        if (duckDb == null) {
            Properties offline = new Properties();
            offline.setProperty("autoinstall_known_extensions", "false");
            duckDb = DriverManager.getConnection("jdbc:duckdb:", offline);
        }
        return duckDb;
    }

    /** Deletes a file, or a folder with all in it, if it exists. */
    public static void delete(Path path) {
        if (Files.exists(path)) {
            try (Stream<Path> tree = Files.walk(path)) {
                for (Path entry : tree.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(entry);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    public synchronized void close() {
        try {
            if (duckDb != null) {
                duckDb.close();
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
