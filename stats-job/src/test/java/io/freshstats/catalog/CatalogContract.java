package io.freshstats.catalog;

import static io.freshstats.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.freshstats.audit.AuditReport;
import io.freshstats.audit.Finding;
import io.freshstats.history.Removal;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Method;
import io.freshstats.model.TableName;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.refresh.RefreshRequest;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.report.TableReading;
import io.freshstats.sample.Sample;
import io.freshstats.status.Freshness;
import io.freshstats.store.History;
import io.freshstats.store.Store;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What holds for every catalog and every kind of table. Each has a subclass, which only makes the table. */
public abstract class CatalogContract {
    private TestedTable table;
    private Freshstats job;

    protected abstract TestedTable createTable(boolean partitioned, Random random) throws IOException;

    protected Store createStore() {
        return Store.temporary();
    }

    /** How many changes a random history has. The property {@code history.steps} overrides it. */
    protected int steps() {
        return 25;
    }

    private void start(boolean partitioned, Random random) throws IOException {
        table = createTable(partitioned, random);
        job = new Freshstats(createStore(), table::catalog);
    }

    private TableName start() throws IOException {
        start(true, new Random(1));
        return table.name();
    }

    @AfterEach
    void stop() throws IOException {
        if (job != null) {
            job.close();
            table.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"true, 11", "false, 12"})
    protected void afterAnyHistoryTheFiguresAreThoseOfAFirstRun(boolean partitioned, long seed) throws IOException {
        Random random = new Random(seed + Long.getLong("history.seed", 0));
        start(partitioned, random);
        // Segments of a few files each.
        job.options = new RefreshOptions(Optional.empty(), job.options.sampling(), job.options.limits(), 12_000);
        try (Freshstats fresh = new Freshstats(Store.temporary(), table::catalog)) {
            for (int step = Integer.getInteger("history.steps", steps()); step > 0; step--) {
                Optional<Set<String>> touched = table.change();
                RefreshRequest request = RefreshRequest.of(table.name(), "test");
                RefreshResult result = job.refresh(touched.filter(unused -> random.nextBoolean())
                        .map(request::withPartitions)
                        .orElse(request));
                RefreshResult first = fresh.refresh(table.name(), Flag.DRY_RUN);

                assertThat(result.figures()).as("%s", table).isPresent().isEqualTo(first.figures());
                assertThat(result.failures()).as("%s", table).hasSameSizeAs(first.failures());
                assertThat(first.published().changes())
                        .as("what a first run would change after %s", table)
                        .isEmpty();
                assertTrue(result.figures().orElseThrow());
                assertThat(job.store.tables().find(table.name()).orElseThrow().partitionNames())
                        .hasSameElementsAs(
                                job.catalog.load(table.name()).snapshot().partitions());
            }
        }
    }

    private void assertTrue(Figures figures) throws IOException {
        TestedTable.Truth truth = table.truth();
        assertThat(figures.files()).as("files after %s", table).isEqualTo(truth.files());
        assertThat(figures.rows()).as("rows after %s", table).isEqualTo(truth.rows());
        if (truth.rows() > 0) {
            ColumnFigures id = figures.column("id").orElseThrow();
            assertThat(id.ndv().orElseThrow()).as("%s", table).isCloseTo(truth.distinctIds(), withinPercentage(2.5));
            assertThat(id.min()).as("%s", table).contains(Long.toString(truth.min()));
            assertThat(id.max()).as("%s", table).contains(Long.toString(truth.max()));
        }
    }

    @Test
    protected void onlyNewFilesAreScannedAndAnUnchangedTableIsNotWritten() throws IOException {
        TableName name = start();
        Figures first = job.refresh(name).figures().orElseThrow();
        assertTrue(first);
        assertThat(job.published(name).holds(first)).isTrue();

        RefreshResult again = job.refresh(name);
        assertThat(again.scanned().files()).isZero();
        assertThat(again.published().wroteAnything()).isFalse();

        table.append();
        RefreshResult appended = job.refresh(name);
        assertThat(appended.scanned().files()).isEqualTo(table.truth().files() - first.files());
        assertTrue(appended.figures().orElseThrow());
        assertThat(job.published(name).holds(appended.figures().orElseThrow())).isTrue();
    }

    @Test
    protected void freshComesWithTheFiguresOfARefreshThatEndsDuringTheReading() throws IOException {
        TableName name = start();
        job.refresh(name);
        table.append();
        AtomicBoolean refreshed = new AtomicBoolean();

        TableReading reading = TableReading.read(
                name,
                same -> {
                    Table loaded = job.catalog.load(name);
                    // A table may put off reading its metadata until it is first used.
                    assertThat(loaded.statistics().isHeld()).isFalse();
                    if (!refreshed.getAndSet(true)) {
                        job.refresh(name);
                    }
                    return loaded;
                },
                job.store);

        assertThat(reading.status().state()).isEqualTo(Freshness.FRESH);
        assertThat(reading.report().rows()).hasValue(table.truth().rows());
        assertThat(reading.report().method()).contains(Method.FULL);
    }

    @Test
    protected void dryRunWritesNothing() throws IOException {
        TableName name = start();
        RefreshResult preview = job.refresh(name, Flag.DRY_RUN);

        assertTrue(preview.figures().orElseThrow());
        assertThat(preview.published().changes()).isNotEmpty();
        assertThat(job.published(name).columns()).isEmpty();
        assertThat(job.store.tables().list()).isEmpty();
        assertThat(new History(job.store).list(name, 10)).isEmpty();
    }

    @Test
    protected void sampleIsLabelledAndGivesWayToAFullScan() throws IOException {
        TableName name = start();
        Figures sampled = job.refresh(Freshstats.sampled(RefreshRequest.of(name, "test"), new Sample(50, 1)))
                .figures()
                .orElseThrow();
        assertThat(sampled.method()).isEqualTo(Method.SAMPLED);
        assertThat(sampled.rows()).isEqualTo(table.truth().rows());

        Figures full = job.refresh(name).figures().orElseThrow();
        assertThat(full.method()).isEqualTo(Method.FULL);
        assertThat(job.published(name).holds(full)).isTrue();
    }

    @Test
    protected void auditFindsWhatARefreshEnds() throws IOException {
        TableName name = start();
        assertThat(audit().findings()).map(Finding::rule).contains(Finding.Rule.MISSING);
        job.refresh(name);
        assertThat(audit().findings()).isEmpty();

        table.append();
        AuditReport report = audit();
        assertThat(report.findings()).map(Finding::rule).contains(Finding.Rule.STALE);
        assertThat(report.fixes())
                .containsExactly(
                        new AuditReport.Fix(name, job.refresh(name).scanned().bytes()));
        assertThat(audit().findings()).isEmpty();
    }

    private AuditReport audit() {
        AuditReport report = job.auditor().audit(List.of(table.name()), List.of());
        assertThat(report.failed()).isEmpty();
        assertThat(report.skipped()).isEmpty();
        return report;
    }

    @Test
    protected void rollbackRestoresEarlierFiguresAndHoldsTheTableForEveryStore() throws IOException {
        TableName name = start();
        job.refresh(name);
        List<ColumnFigures> first = job.published(name).columns();
        table.append();
        Figures second = job.refresh(name).figures().orElseThrow();

        job.rollback(name, OptionalLong.empty());
        assertThat(job.published(name).columns()).isEqualTo(first);
        assertFails(Kind.HELD, () -> job.refresh(name)).withMessageContaining("--release");
        try (Freshstats other = new Freshstats(Store.temporary(), table::catalog)) {
            assertFails(Kind.HELD, () -> other.refresh(name));
        }

        job.rollback(name, OptionalLong.of(History.BEFORE_FRESHSTATS));
        assertThat(job.published(name).columns()).isEmpty();

        assertThat(job.release(name)).isTrue();
        assertThat(job.refresh(name).scanned().files()).isZero();
        assertThat(job.published(name).holds(second)).isTrue();
    }

    @Test
    protected void removedColumnStaysUnanalysedAndADropRemovesTheRest() throws IOException {
        TableName name = start();
        job.refresh(name);
        Removal removal = new Removal(job.store);

        job.leased(name, (lease, loaded) -> removal.dropColumns(lease, loaded, List.of("id"), "test"));
        job.refresh(name);
        assertThat(job.published(name).columns())
                .map(ColumnFigures::name)
                .isNotEmpty()
                .doesNotContain("id");

        job.leased(name, (lease, loaded) -> removal.dropOurs(lease, loaded, "test"));
        assertThat(job.published(name).columns()).isEmpty();
        assertThat(job.store.tables().list()).isEmpty();
    }

    @Test
    protected void droppedTableLosesItsSummariesAndKeepsItsHistory() throws IOException {
        TableName name = start();
        job.refresh(name);
        table.drop();

        assertFails(Kind.NOT_FOUND, () -> job.refresh(name)).withMessageContaining("has no table " + name);
        assertThat(job.store.tables().list()).isEmpty();
        assertThat(new History(job.store).list(name, 10)).isNotEmpty();
    }
}
