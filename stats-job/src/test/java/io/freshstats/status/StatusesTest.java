package io.freshstats.status;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.freshstats.audit.Finding;
import io.freshstats.catalog.Freshstats;
import io.freshstats.catalog.MemoryTable;
import io.freshstats.history.Removal;
import io.freshstats.history.Rollback;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.report.TableReading;
import io.freshstats.sample.Sample;
import io.freshstats.store.Store;
import io.freshstats.testbed.PostgresServer;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Takes a table through its states with real refreshes, rollbacks and audits, on a catalog in memory. */
class StatusesTest {
    @Nested
    class OnSqlite extends Cases {
        @Override
        Store store() {
            return Store.temporary();
        }
    }

    @Nested
    class OnPostgres extends Cases {
        @Override
        Store store() {
            return Store.open(PostgresServer.shared().newDatabase());
        }
    }

    abstract static class Cases {
        private MemoryTable table;
        private Freshstats job;

        abstract Store store();

        private void start(boolean hasSnapshots, int partitions) {
            table = new MemoryTable(true, hasSnapshots, new Random(1));
            job = new Freshstats(store(), table::catalog);
            for (int i = 0; i < partitions; i++) {
                table.load("p=" + i, 100L * i, 100L * i + 100);
            }
        }

        @AfterEach
        void stop() {
            job.close();
            table.close();
        }

        private RefreshRequest request(Flag... flags) {
            return RefreshRequest.of(table.name(), "test", flags);
        }

        private void event(String... partitions) {
            job.refresh(request(Flag.UNATTENDED).withPartitions(Set.of(partitions)));
        }

        private Instant sweep() {
            Instant started = Instant.ofEpochMilli(job.store.now() + 1);
            while (job.store.now() <= started.toEpochMilli()) {
                Thread.onSpinWait();
            }
            List<TableName> tables = List.of(table.name());
            SweepRecord.replaceAll(job.store, started, tables, job.auditor().sweep(tables, List.of()));
            return started;
        }

        private TableStatus status() {
            return TableReading.read(table.name(), job.catalog::load, job.store).status();
        }

        /** Every way of asking gives this one answer. */
        private void expect(Freshness state, String reason) {
            Statuses statuses = new Statuses(job.store);
            TableStatus status = status();
            assertThat(status.state()).as(status.reason()).isEqualTo(state);
            assertThat(status.reason()).contains(reason);
            assertThat(statuses.all()).containsExactly(status);
            assertThat(statuses.find(table.name())).contains(status);
        }

        @Test
        void aRollbackIsHeldAndThenStaleUntilTheNextRefresh() {
            start(false, 2);
            job.refresh(request());
            expect(Freshness.FRESH, "every partition");
            job.rollback(table.name(), OptionalLong.empty());
            expect(Freshness.HELD, "rolled back");
            assertThatThrownBy(this::event).isInstanceOf(FreshstatsException.class);
            sweep();
            expect(Freshness.HELD, "rolled back");
            job.leased(table.name(), new Rollback(job.store)::release);
            expect(Freshness.STALE, "rollback restored");
            job.refresh(request());
            expect(Freshness.FRESH, "");
        }

        @Test
        void aSampleAndAPickedPartitionArePartial() {
            start(false, 3);
            job.refresh(request(Flag.NO_BACKFILL).withPartitions(Set.of("p=0")));
            expect(Freshness.PARTIAL, "2 partitions");
            job.refresh(Freshstats.sampled(request(), new Sample(50, 1)));
            expect(Freshness.PARTIAL, "sample");
            job.refresh(request());
            expect(Freshness.FRESH, "");
        }

        @Test
        void uncountedDeletesArePartial() {
            start(true, 2);
            job.refresh(request());
            table.deleteRows("p=0", 0, 6);
            event();
            expect(Freshness.PARTIAL, "about 6 deleted rows");
            job.refresh(request());
            expect(Freshness.FRESH, "");
        }

        @Test
        void anAuditMeasuresDeletesByTheirRowsAndNotByTheirFiles() {
            start(true, 2);
            job.refresh(request());
            table.deleteRows("p=0", 0, 6);

            List<Finding> findings =
                    job.auditor().sweep(List.of(table.name()), List.of()).findings();

            assertThat(findings).extracting(Finding::severity).containsOnly(Finding.Severity.WARNING);
            assertThat(findings.stream()
                            .map(finding -> finding.drift().orElseThrow())
                            .sorted()
                            .toList())
                    .satisfiesExactly(
                            ofTable -> assertThat(ofTable).isBetween(0.025, 0.035),
                            ofPartition -> assertThat(ofPartition).isBetween(0.06, 0.065));
        }

        @Test
        void staysStaleUntilEveryStalePartitionWasLookedAt() {
            start(false, 3);
            job.refresh(request());
            table.load("p=0", 1000, 1010);
            table.load("p=1", 1010, 1020);
            Instant swept = sweep();
            expect(Freshness.STALE, "came or went");

            event("p=0");
            expect(Freshness.STALE, "p=1");
            SweepRecord record = SweepRecord.of(job.store, table.name());
            assertThat(record.findings())
                    .filteredOn(finding -> record.isFixed(finding, swept))
                    .extracting(finding -> finding.partition().orElse(""))
                    .containsExactly("p=0");

            event("p=1");
            expect(Freshness.FRESH, "");
            assertThat(record.findings())
                    .allMatch(finding -> SweepRecord.of(job.store, table.name()).isFixed(finding, swept));
        }

        @Test
        void staysStaleWhereTheFindingsDoNotNameEveryPartition() {
            start(false, 12);
            job.refresh(request());
            IntStream.range(0, 12).forEach(i -> table.load("p=" + i, 5000 + i, 5001 + i));
            sweep();
            event(SweepRecord.of(job.store, table.name()).findings().stream()
                    .flatMap(finding -> finding.partition().stream())
                    .toArray(String[]::new));
            expect(Freshness.STALE, "more partitions");
            job.refresh(request());
            expect(Freshness.FRESH, "");
        }

        @Test
        void aMisspeltColumnFailsTheTableOnlyIfALoadWentUncounted() {
            start(false, 1);
            job.refresh(request());
            assertThatThrownBy(() -> job.refresh(request().withColumns(List.of("nope"))))
                    .hasMessageContaining("nope");
            expect(Freshness.FRESH, "");
            assertThatThrownBy(() -> job.refresh(request(Flag.UNATTENDED).withColumns(List.of("nope"))))
                    .hasMessageContaining("nope");
            job.refresh(request(Flag.DRY_RUN));
            expect(Freshness.FAILING, "nope");
            event("p=0");
            expect(Freshness.FRESH, "");
        }

        @Test
        void droppedTablesAndDroppedFiguresLeaveTheList() {
            start(false, 1);
            job.refresh(request());
            sweep();
            job.leased(table.name(), (lease, loaded) -> new Removal(job.store).dropOurs(lease, loaded, "drop"));
            Statuses statuses = new Statuses(job.store);
            assertThat(status().state()).isEqualTo(Freshness.STALE);
            assertThat(statuses.all()).isEmpty();

            job.refresh(request());
            job.rollback(table.name(), OptionalLong.empty());
            table.drop();
            assertThatThrownBy(this::event).hasMessageContaining("has no table");
            assertThat(statuses.all()).isEmpty();
        }
    }
}
