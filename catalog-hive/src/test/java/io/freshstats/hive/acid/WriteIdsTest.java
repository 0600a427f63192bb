package io.freshstats.hive.acid;

import static io.freshstats.Failures.assertFails;
import static io.freshstats.hive.acid.TransactionalWarehouse.T;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.hive.TestJob;
import io.freshstats.hive.acid.TransactionalWarehouse.Row;
import io.freshstats.hive.acid.TransactionalWarehouse.Write;
import io.freshstats.hive.metastore.ThriftProxy;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.TableName;
import io.freshstats.testbed.MetastoreServer;
import io.freshstats.testbed.MetastoreServer.Version;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.hive.metastore.api.AlterTableRequest;
import org.apache.hadoop.hive.metastore.api.EnvironmentContext;
import org.apache.hadoop.hive.metastore.api.Table;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hive 4 writes its own statistics, under its write ids, in the middle of a publication. */
@Tag("slow")
class WriteIdsTest {
    private static final String FLAG = "COLUMN_STATS_ACCURATE";
    private static final String COUNTS = "{\"BASIC_STATS\":\"true\"}";
    private static final String ALL = "{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"id\":\"true\",\"k\":\"true\"}}";

    /** Adds one row, and sets the count and the flag as Hive's statistics task does. */
    private static void insert(TransactionalWarehouse site, String flag) {
        Write write = site.begin();
        TransactionalWarehouse.writeInserts(
                site.folder("").resolve(write.delta(0)).resolve("bucket_00000"),
                List.of(new Row(write.id(), 0, 0, 0, write.id())));
        Table table = site.table();
        table.putToParameters(FLAG, flag);
        table.putToParameters("numRows", Long.toString(write.id()));
        table.setWriteId(write.id());
        AlterTableRequest request = new AlterTableRequest(site.warehouse.database(), T, table);
        request.setWriteId(write.id());
        request.setValidWriteIdList("%s:%d:%d::".formatted(site.name(), write.id(), Long.MAX_VALUE));
        request.setEnvironmentContext(new EnvironmentContext(Map.of("DO_NOT_UPDATE_STATS", "true")));
        site.warehouse.change(client -> client.alter_table_req(request));
        site.commit(write.transaction());
    }

    private static void race(String firstFlag, String ourCall, String racingFlag) {
        try (TransactionalWarehouse site = new TransactionalWarehouse(Version.HMS4);
                ThriftProxy proxy = new ThriftProxy(site.server.uri());
                TestJob job = new TestJob(proxy.uri())) {
            site.create("default");
            insert(site, firstFlag);
            proxy.before(ourCall, 1, () -> insert(site, racingFlag));

            job.refresh(site.name());

            assertThat(site.table().getParameters()).doesNotContainKey(FLAG);
            assertThat(job.refresh(site.name()).figures().orElseThrow().rows()).isEqualTo(2);
            assertThat(site.warehouse.rows(T)).isEqualTo(2);
            assertThat(site.warehouse.ndv(T, "id")).isEqualTo(2);
        }
    }

    @Test
    void oldCountNeverComesUnderTheFlagOfAWriteThatRacedWithOurs() {
        race("{}", "alter_table", ALL);
    }

    @Test
    void columnThatHiveHasJustWithdrawnIsNotFlaggedAgain() {
        race(ALL, "update_table_column_statistics", COUNTS);
    }

    @Test
    void columnOutsideTheFlagIsNotWrittenBesideAnAccurateCount() {
        try (TransactionalWarehouse site = new TransactionalWarehouse(Version.HMS4);
                TestJob job = new TestJob(site.server.uri())) {
            String flag = "{\"BASIC_STATS\":\"true\",\"COLUMN_STATS\":{\"k\":\"true\"}}";
            site.create("default");
            insert(site, flag);

            job.refresh(site.name());

            assertThat(site.table().getParameters()).containsEntry(FLAG, flag);
            assertThat(site.table().getWriteId()).isOne();
            assertThat(site.warehouse.ndv(T, "k")).isOne();
            assertThat(site.warehouse.statistics(T, "id")).isEmpty();
            assertThat(job.auditor().audit(List.of(site.name()), List.of()).findings())
                    .isEmpty();
        }
    }

    @Test
    void hive2IsRefused() {
        try (TestJob job = new TestJob(MetastoreServer.shared(Version.HMS2).uri())) {
            assertFails(Kind.UNSUPPORTED, () -> job.metastore.writeIds(TableName.parse("db.t")))
                    .withMessageContaining("Hive 2");
        }
    }
}
