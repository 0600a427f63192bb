package io.freshstats.hive.publish;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.audit.Auditor;
import io.freshstats.catalog.Catalog;
import io.freshstats.catalog.Publication;
import io.freshstats.catalog.Table;
import io.freshstats.catalog.TableFigures;
import io.freshstats.hive.TestJob;
import io.freshstats.hive.metastore.Metastore;
import io.freshstats.hive.metastore.ThriftProxy;
import io.freshstats.model.Figures;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.publish.Engine;
import io.freshstats.publish.HistogramColumns;
import io.freshstats.publish.Mode;
import io.freshstats.publish.PublishOptions;
import io.freshstats.publish.PublishResult;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.store.History;
import io.freshstats.store.Lease;
import io.freshstats.store.Store;
import io.freshstats.table.TableInfo;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.MetastoreServer.Version;
import io.freshstats.testbed.Warehouse;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.PartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.TableStatsRequest;

/** One table, {@code t}, in a real metastore. freshstats reaches it through a proxy, and the test reads it directly. */
final class Site implements AutoCloseable {
    static final String T = "t";
    static final String FLAG = "COLUMN_STATS_ACCURATE";
    static final String ALL_ACCURATE = "{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"id\":\"true\"}}";

    final Warehouse warehouse;
    final ThriftProxy proxy;
    final Metastore metastore;
    final Catalog catalog;
    final Store store;
    final Publisher publisher;
    final TableName name;
    PublishOptions options = PublishOptions.DEFAULT;

    private final TestJob job;
    private Optional<Lease> lease = Optional.empty();

    Site(Version version, Path folder, Engine... engines) {
        this(MetastoreServer.shared(version), folder, engines);
    }

    Site(MetastoreServer server, Path folder, Engine... engines) {
        String uri = server.uri();
        warehouse = new Warehouse(uri, folder);
        proxy = new ThriftProxy(uri);
        store = Store.open(folder.resolve(warehouse.database() + ".db").toString());
        job = new TestJob(proxy.uri(), store, table -> options);
        metastore = job.metastore;
        publisher = job.publisher;
        catalog = job.catalog;
        name = new TableName(warehouse.database(), T);
        options = serving(engines);
    }

    /** Creates {@code t (id int, k int)}, partitioned by {@code p} if partitions are named, each with ids 0 to 9. */
    Site withTable(String... partitions) {
        warehouse.createTable(T, "id int, k int", partitions.length == 0 ? "" : "p string");
        warehouse.addPartitions(T, partitions);
        for (String partition : partitions.length == 0 ? new String[] {""} : partitions) {
            load(partition, 0, 10);
        }
        return this;
    }

    /** Replaces a partition's data by the ids in a range. {@code k} is NULL but for the first of them. */
    void load(String partition, int from, int to) {
        write(
                partition,
                "SELECT range::INT id, (CASE WHEN range = %1$d THEN 1 END)::INT k FROM range(%1$d, %2$d)"
                        .formatted(from, to));
    }

    void write(String partition, String query) {
        warehouse.writeParquet(T, partition, "data.parquet", query);
    }

    /** Sets {@code histograms}. */
    void keepHistograms(String... columns) {
        HistogramColumns named = new HistogramColumns(Set.of(columns));
        RefreshOptions old = job.options;
        job.options = new RefreshOptions(old.columns(), old.sampling(), old.limits(), old.segmentBytes(), named);
        options = new PublishOptions(
                options.engines(), options.retention(), options.command(), options.unguardedWrites(), named);
    }

    RefreshRequest request(RefreshRequest.Flag... flags) {
        return RefreshRequest.of(name, "test", flags);
    }

    RefreshResult refresh() {
        return refresh(request());
    }

    RefreshResult refresh(RefreshRequest request) {
        releaseLease();
        return job.refresh(request);
    }

    /** Says whether the refresh was cut, or needed fewer writes. */
    boolean refreshCutAfter(int writes) {
        proxy.cutAfter(writes);
        try {
            refresh();
            return false;
        } catch (FreshstatsException e) {
            assertThat(e).hasMessageContaining("cut by the test");
            return true;
        } finally {
            proxy.passAll();
        }
    }

    void assertRefreshWritesNothing() {
        long event = warehouse.lastEventId();
        proxy.passAll();
        assertThat(refresh().published()).isEqualTo(PublishResult.NOTHING);
        assertThat(proxy.writes()).isEmpty();
        assertThat(warehouse.lastEventId()).isEqualTo(event);
    }

    static PublishOptions serving(Engine... engines) {
        return new PublishOptions(Set.of(engines), PublishOptions.DEFAULT.retention(), Optional.empty(), false);
    }

    long bytesRead() {
        return job.storage.bytesRead();
    }

    Auditor auditor() {
        return job.auditor();
    }

    Table loaded() {
        return catalog.load(name);
    }

    static Optional<TableFigures> totals(Figures figures) {
        return Optional.of(new TableFigures(figures, Optional.empty(), Map::of));
    }

    TableInfo table() {
        return metastore.table(name).orElseThrow();
    }

    Publication begin(Mode mode) {
        return new HiveStatistics(publisher, table()).begin("test", mode, lease());
    }

    /** The table's lease, which is held until the next refresh. */
    Lease lease() {
        lease = Optional.of(lease.orElseGet(() -> store.leases().acquire(name)));
        return lease.get();
    }

    void releaseLease() {
        lease.ifPresent(Lease::close);
        lease = Optional.empty();
    }

    void allowUnguardedWrites() {
        options = new PublishOptions(options.engines(), options.retention(), options.command(), true);
    }

    <R> R leased(BiFunction<Lease, Table, R> work) {
        return work.apply(lease(), loaded());
    }

    List<History.Entry> history() {
        return new History(store).list(name, 1000);
    }

    /** Of a partition, or of the table if that is "". */
    Map<String, String> parameters(String partition) {
        return partition.isEmpty()
                ? warehouse.table(T).getParameters()
                : warehouse.partition(T, partition).getParameters();
    }

    void put(String partition, Map<String, String> parameters) {
        if (partition.isEmpty()) {
            warehouse.alterTable(T, table -> table.getParameters().putAll(parameters));
        } else {
            warehouse.alterPartition(
                    T, partition, stored -> stored.getParameters().putAll(parameters));
        }
    }

    Optional<ColumnStatisticsData> impala(String column) {
        return warehouse.statistics(T, column);
    }

    /** A column as Hive and Trino read it, from a partition, or from the table if that is "". */
    Optional<ColumnStatisticsData> hive(String partition, String column) {
        List<ColumnStatisticsObj> found;
        if (partition.isEmpty()) {
            TableStatsRequest request = new TableStatsRequest(name.database(), T, List.of(column));
            found = warehouse
                    .call(client -> client.get_table_statistics_req(request))
                    .getTableStats();
        } else {
            PartitionsStatsRequest request =
                    new PartitionsStatsRequest(name.database(), T, List.of(column), List.of(partition));
            found = new HashMap<>(warehouse
                            .call(client -> client.get_partitions_statistics_req(request))
                            .getPartStats())
                    .getOrDefault(partition, List.of());
        }
        assertThat(found).as("rows for column %s", column).hasSizeLessThan(2);
        return found.stream().map(ColumnStatisticsObj::getStatsData).findFirst();
    }

    /** Writes an integer column's statistics as another engine would. */
    void plant(String engine, String partition, String column, LongColumnStatsData figures) {
        plant(engine, partition, new ColumnStatisticsObj(column, "int", ColumnStatisticsData.longStats(figures)));
    }

    void plant(String engine, String partition, ColumnStatisticsObj... columns) {
        ColumnStatisticsDesc subject = new ColumnStatisticsDesc(partition.isEmpty(), name.database(), T);
        ColumnStatistics statistics = new ColumnStatistics(subject, List.of(columns));
        statistics.setEngine(engine);
        if (partition.isEmpty()) {
            warehouse.call(client -> client.update_table_column_statistics(statistics));
        } else {
            subject.setPartName(partition);
            warehouse.call(client -> client.update_partition_column_statistics(statistics));
        }
    }

    static LongColumnStatsData longs(long nulls, long ndv, long min, long max) {
        LongColumnStatsData figures = new LongColumnStatsData(nulls, ndv);
        figures.setLowValue(min);
        figures.setHighValue(max);
        return figures;
    }

    /** Such as "ndv 10, nulls 0, 0..9", or "none". */
    static String describe(Optional<ColumnStatisticsData> integers) {
        return integers.map(ColumnStatisticsData::getLongStats)
                .map(figures -> "ndv %d, nulls %d".formatted(figures.getNumDVs(), figures.getNumNulls())
                        + (figures.isSetLowValue() || figures.isSetHighValue()
                                ? ", " + figures.getLowValue() + ".." + figures.getHighValue()
                                : ""))
                .orElse("none");
    }

    /** The metastore's times are whole seconds. */
    static void awaitNextSecond() {
        long second = Instant.now().getEpochSecond();
        while (Instant.now().getEpochSecond() == second) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(10));
        }
    }

    @Override
    public void close() {
        releaseLease();
        job.close();
        proxy.close();
        warehouse.close();
    }
}
