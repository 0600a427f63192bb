package io.freshstats.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.testbed.MetastoreServer.Version;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.Database;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.apache.hadoop.hive.metastore.api.NotificationEvent;
import org.apache.hadoop.hive.metastore.api.NotificationEventRequest;
import org.apache.hadoop.hive.metastore.api.Partition;
import org.apache.hadoop.hive.metastore.api.SerDeInfo;
import org.apache.hadoop.hive.metastore.api.SetPartitionsStatsRequest;
import org.apache.hadoop.hive.metastore.api.StorageDescriptor;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.hadoop.hive.metastore.api.ThriftHiveMetastore.Client;
import org.apache.thrift.TException;
import org.apache.thrift.protocol.TBinaryProtocol;
import org.apache.thrift.transport.TSocket;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("slow")
class MetastoreServerTest {
    @ParameterizedTest
    @EnumSource
    void keepsItsDataAndItsLogOverARestart(Version version) throws TException {
        try (MetastoreServer server = MetastoreServer.start(version)) {
            try (TSocket socket = new TSocket(Ports.HOST, server.port())) {
                createTableWithStatistics(client(socket));
            }
            server.restart();
            try (TSocket socket = new TSocket(Ports.HOST, server.port())) {
                Client client = client(socket);
                assertThat(client.get_partitions_by_filter("sales", "orders", "day = \"7\"", (short) -1))
                        .hasSize(1);
                client.drop_partition("sales", "orders", List.of("7"), false);
                client.drop_table("sales", "orders", false);
                assertThat(client.get_next_notification(new NotificationEventRequest(0))
                                .getEvents())
                        .extracting(NotificationEvent::getEventType)
                        .containsSubsequence(
                                "CREATE_DATABASE", "CREATE_TABLE", "ADD_PARTITION", "DROP_PARTITION", "DROP_TABLE");
            }
        }
    }

    private static Client client(TSocket socket) throws TException {
        socket.open();
        return new Client(new TBinaryProtocol(socket));
    }

    private static void createTableWithStatistics(Client client) throws TException {
        client.create_database(new Database("sales", "", null, Map.of()));
        StorageDescriptor storage = new StorageDescriptor();
        storage.setCols(List.of(new FieldSchema("id", "bigint", "")));
        storage.setSerdeInfo(new SerDeInfo("", "org.apache.hadoop.hive.serde2.lazy.LazySimpleSerDe", Map.of()));
        List<FieldSchema> keys = List.of(new FieldSchema("day", "string", ""));
        client.create_table(new Table(
                "orders",
                "sales",
                "etl",
                0,
                0,
                0,
                storage,
                keys,
                Map.of("EXTERNAL", "TRUE"),
                null,
                null,
                "EXTERNAL_TABLE"));
        // Enough for an event that is longer than Derby's longest VARCHAR.
        client.add_partitions(IntStream.range(0, 100)
                .mapToObj(day ->
                        new Partition(List.of(Integer.toString(day)), "sales", "orders", 0, 0, storage, Map.of()))
                .toList());
        ColumnStatisticsDesc partition = new ColumnStatisticsDesc(false, "sales", "orders");
        partition.setPartName("day=7");
        ColumnStatisticsObj id =
                new ColumnStatisticsObj("id", "bigint", ColumnStatisticsData.longStats(new LongColumnStatsData(0, 5)));
        client.set_aggr_stats_for(new SetPartitionsStatsRequest(List.of(new ColumnStatistics(partition, List.of(id)))));
    }
}
