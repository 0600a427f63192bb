package io.freshstats.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.freshstats.audit.AuditReport;
import io.freshstats.audit.Auditor;
import io.freshstats.audit.Finding;
import io.freshstats.audit.Finding.Rule;
import io.freshstats.audit.Finding.Severity;
import io.freshstats.history.Rollback;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.store.Lease;
import io.freshstats.testbed.Warehouse;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.apache.hadoop.hive.metastore.api.ColumnStatistics;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsData;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsDesc;
import org.apache.hadoop.hive.metastore.api.ColumnStatisticsObj;
import org.apache.hadoop.hive.metastore.api.LongColumnStatsData;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;

class AuditorTest extends RefreshFixture {
    private AuditReport audit() {
        Auditor auditor = job.auditor();
        long read = job.storage.bytesRead();
        AuditReport report = auditor.audit(job.metastore.tables(warehouse.database()), List.of());
        assertThat(job.storage.bytesRead()).as("bytes of data read").isEqualTo(read);
        assertThat(report.failed()).isEmpty();
        return report;
    }

    private static List<Tuple> summary(AuditReport report) {
        return report.findings().stream()
                .map(finding -> tuple(
                        finding.table().table(),
                        finding.rule(),
                        finding.partition().orElse("")))
                .distinct()
                .toList();
    }

    /** A table with one partition of ten rows, and figures as another tool would leave them. */
    private void plant(String name, long rows, long ndv, long nulls) {
        warehouse.createTable(name, "id bigint", "p string");
        warehouse.addPartitions(name, "p=a");
        String size = Long.toString(load(name, "p=a", "a").toFile().length());
        Map<String, String> counts = Map.of("numRows", Long.toString(rows), "totalSize", size);
        warehouse.alterPartition(
                name, "p=a", partition -> partition.getParameters().putAll(counts));
        warehouse.alterTable(name, altered -> altered.getParameters().putAll(counts));
        plantColumn(name, ndv, nulls);
    }

    private Path load(String name, String partition, String file) {
        return warehouse.writeParquet(name, partition, file, "SELECT range AS id FROM range(10)");
    }

    private void plantColumn(String name, long ndv, long nulls) {
        ColumnStatisticsObj id = new ColumnStatisticsObj(
                "id", "bigint", ColumnStatisticsData.longStats(new LongColumnStatsData(nulls, ndv)));
        warehouse.call(client -> client.update_table_column_statistics(
                new ColumnStatistics(new ColumnStatisticsDesc(true, warehouse.database(), name), List.of(id))));
    }

    @Test
    void findsEachKindAndFixesWhatARefreshCan() {
        plant("sound", 10, 10, 0);
        plant("zero_rows", 0, 0, 0);
        plant("ndv_above", 10, 11, 0);
        plant("nulls_above", 10, 5, 11);
        plant("grown", 10, 1, 0);
        load("grown", "p=a", "b");
        plant("bloated", 10, 10, 0);
        warehouse.alterPartition(
                "bloated",
                "p=a",
                partition -> partition.putToParameters("impala_intermediate_stats_chunk0", "x".repeat(968)));
        load("bloated", "p=stray", "a");
        load("bloated", "backup", "a");
        plant("overwritten", 10, 10, 0);
        job.refresh(warehouse.name("overwritten"));
        plantColumn("overwritten", 3, 0);
        warehouse.alterPartition("overwritten", "p=a", partition -> partition.putToParameters("numRows", "7"));
        createTable("p=a");
        warehouse.createTable("acid", "id int", "", acid -> acid.putToParameters("table_type", "ICEBERG"));

        AuditReport report = audit();

        assertThat(summary(report))
                .containsExactlyInAnyOrder(
                        tuple("zero_rows", Rule.CORRUPT, ""),
                        tuple("zero_rows", Rule.CORRUPT, "p=a"),
                        tuple("ndv_above", Rule.CORRUPT, ""),
                        tuple("nulls_above", Rule.CORRUPT, ""),
                        tuple("grown", Rule.STALE, ""),
                        tuple("grown", Rule.STALE, "p=a"),
                        tuple("grown", Rule.SUSPICIOUS, ""),
                        tuple("bloated", Rule.BLOAT, ""),
                        tuple("bloated", Rule.UNREGISTERED, "p=stray"),
                        tuple("overwritten", Rule.OVERWRITTEN, ""),
                        tuple("overwritten", Rule.OVERWRITTEN, "p=a"),
                        tuple("t", Rule.MISSING, ""),
                        tuple("t", Rule.MISSING, "p=a"));
        assertThat(report.findings())
                .filteredOn(finding -> finding.rule() == Rule.BLOAT)
                .singleElement()
                .satisfies(finding -> assertThat(finding.bytes()).hasValue(1000));
        assertThat(report.skipped())
                .singleElement()
                .satisfies(skipped -> assertThat(skipped.reason()).contains("Iceberg"));
        assertThat(report.fixes())
                .map(fix -> fix.table().table())
                .endsWith("t", "grown", "overwritten")
                .hasSize(6);

        for (AuditReport.Fix fix : report.fixes()) {
            assertThat(job.refresh(RefreshRequest.of(fix.table(), "audit"))
                            .scanned()
                            .bytes())
                    .isEqualTo(fix.bytes());
        }
        assertThat(report.fixes().get(5).bytes())
                .as("published again from summaries")
                .isZero();

        long event = warehouse.lastEventId();
        AuditReport second = audit();
        assertThat(second.findings()).map(Finding::rule).containsExactly(Rule.UNREGISTERED, Rule.BLOAT);
        assertThat(second.fixes()).isEmpty();
        assertThat(warehouse.lastEventId()).isEqualTo(event);
    }

    @Test
    void driftOverAFifthIsAnErrorAlsoWhenTheSizeStaysTheSame() {
        createTable();
        IntStream.range(0, 10).forEach(file -> write("", "f" + file, 0, 10));
        refresh();
        assertThat(audit().findings()).isEmpty();

        write("", "f0", 0, 10);
        assertThat(audit().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.WARNING);
            assertThat(finding.message()).contains("a drift of 10.0%");
        });

        List.of("f1", "f2").forEach(file -> Warehouse.delete(warehouse.folder("t", file)));
        assertThat(audit().findings()).singleElement().satisfies(finding -> {
            assertThat(finding.severity()).isEqualTo(Severity.ERROR);
            assertThat(finding.drift()).hasValue(0.3);
        });
    }

    @Test
    void rolledBackFiguresAreOverwrittenOnceTheTableIsReleased() {
        createTable();
        write("", "a", 0, 10);
        refresh();
        write("", "b", 10, 11);
        refresh();
        try (Lease lease = job.store.leases().acquire(table)) {
            new Rollback(job.store).restore(lease, job.catalog.load(table), OptionalLong.empty());
            assertThat(audit().findings()).isEmpty();
            job.catalog.load(table).statistics().release(lease);
        }

        assertThat(audit().findings()).map(Finding::rule).containsExactly(Rule.OVERWRITTEN);

        refresh();
        assertThat(audit().findings()).isEmpty();
    }

    @Test
    void fileWithNoRowsIsNotCorruptOnceItIsCounted() {
        createTable();
        write("", "a", 0, 0);
        refresh();

        assertThat(audit().findings()).isEmpty();
    }

    @Test
    void manyPartitionsWithOneFaultAreCountedNotListed() {
        warehouse.createTable("t", "id int", "p int");
        warehouse.addPartitions(
                "t", IntStream.range(0, 25).mapToObj(p -> "p=" + p).toArray(String[]::new));

        List<Finding> findings = audit().findings();

        assertThat(findings)
                .filteredOn(finding -> finding.partition().isPresent())
                .hasSize(10);
        assertThat(findings).map(Finding::message).contains("And 15 more partitions.");
        assertThat(findings).map(Finding::table).containsOnly(new TableName(warehouse.database(), "t"));
    }

    @Test
    void missingFoldersAreNamed() {
        createTable("p=a", "p=b");
        Warehouse.delete(warehouse.folder("t", "p=a"));
        assertThat(audit().findings())
                .filteredOn(finding -> finding.rule() == Rule.NO_FOLDER)
                .singleElement()
                .satisfies(finding -> assertThat(finding.message())
                        .contains(warehouse.folder("t", "p=a").toString()));

        Warehouse.delete(warehouse.folder("t", ""));
        assertThat(job.auditor().audit(List.of(table), List.of()).failed())
                .singleElement()
                .satisfies(failure -> assertThat(failure.reason())
                        .contains(warehouse.folder("t", "").toString()));
    }

    @Test
    void aSweepLeavesEmptyTablesAndPartitionsAlone() {
        warehouse.createTable("empty", "id int", "");
        createTable("p=loaded", "p=no_rows");
        warehouse.addPartitions("t", "p=no_files");
        write("p=no_rows", "a", 0, 0);
        List<TableName> tables = job.metastore.tables(warehouse.database());
        assertThat(job.auditor().sweep(tables, List.of()).fixes())
                .map(AuditReport.Fix::table)
                .containsExactly(table);

        job.refresh(warehouse.name("t"), RefreshRequest.Flag.UNSOLICITED);

        assertThat(job.auditor().sweep(tables, List.of()).findings()).isEmpty();
        assertThat(summary(audit())).contains(tuple("empty", Rule.MISSING, ""), tuple("t", Rule.MISSING, "p=no_files"));
    }
}
