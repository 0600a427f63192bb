package io.freshstats.refresh;

import static io.freshstats.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.catalog.Freshstats;
import io.freshstats.catalog.MemoryTable;
import io.freshstats.model.Column;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.FreshstatsException.Kind;
import io.freshstats.model.Method;
import io.freshstats.refresh.RefreshOptions.Limits;
import io.freshstats.refresh.RefreshOptions.Policy;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.refresh.RefreshResult.Next;
import io.freshstats.sample.Sample;
import io.freshstats.scan.Progress;
import io.freshstats.scan.WatchedRunner;
import io.freshstats.store.Store;
import io.freshstats.summary.StatisticKind;
import io.freshstats.summary.Summaries;
import io.freshstats.summary.ThetaKind;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a refresh does for whom, on a catalog in memory. */
class RefreshPolicyTest {
    private MemoryTable table;
    private Freshstats job;

    /** With a partition of 100 new ids for each name. */
    private void start(boolean hasSnapshots, String... partitions) {
        table = new MemoryTable(true, hasSnapshots, new Random(1));
        job = new Freshstats(Store.temporary(), table::catalog);
        for (int i = 0; i < partitions.length; i++) {
            table.load(partitions[i], 100L * i, 100L * i + 100);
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

    private RefreshRequest event(String... partitions) {
        return request(Flag.UNATTENDED).withPartitions(Set.of(partitions));
    }

    private RefreshResult refresh(WatchedRunner runner, RefreshRequest request) {
        return job.refresher(runner).refresh(request, Progress.NONE);
    }

    private void sampleWithin(long cap, Duration slice) {
        job.options = new RefreshOptions(
                Optional.empty(),
                new RefreshOptions.Sampling(Policy.SAMPLED, 50, 20, 0),
                new Limits(cap, slice, Duration.ZERO, 0, 5),
                1 << 20);
    }

    @Test
    void emptyTableOrPartitionThatNobodyAskedAboutGetsNoCount() {
        start(false);
        table.addPartition("p=a");
        job.refresh(request(Flag.UNATTENDED, Flag.UNSOLICITED));
        assertThat(table.publishedRows("")).isEmpty();
        assertThat(table.publishedRows("p=a")).isEmpty();

        table.load("p=b", 0, 10);
        job.refresh(request(Flag.UNATTENDED, Flag.UNSOLICITED));
        assertThat(table.publishedRows("")).contains(10L);
        assertThat(table.publishedRows("p=a")).isEmpty();

        job.refresh(event("p=a"));
        assertThat(table.publishedRows("p=a")).contains(0L);
    }

    @Test
    void countThatHasBecomeFalseIsReplacedByZeroUnasked() {
        start(false, "p=a", "p=b", "p=c");
        job.refresh(request());
        table.truncate("p=a");
        job.refresh(request(Flag.UNATTENDED, Flag.UNSOLICITED));
        assertThat(table.publishedRows("p=a")).contains(0L);
    }

    @Test
    void storeThatFindsAnothersPublicationChecksTheWholeTable() {
        start(false, "p=a", "p=b");
        job.refresh(request());
        table.load("p=a", 500, 600);
        try (Freshstats other = new Freshstats(Store.temporary(), table::catalog)) {
            other.refresh(request());
        }
        table.load("p=b", 600, 610);

        job.refresh(event("p=b"));
        assertThat(table.publishedRows("")).contains(310L);
    }

    @Test
    void partitionThatStillGrowsOnTheLastPassIsCountedByTheRecheck() {
        start(false, "p=a");
        WatchedRunner loading = new WatchedRunner(job.runner).after(run -> table.load("p=a", 0, 1));
        assertThat(refresh(loading, event("p=a")).next()).isEqualTo(Next.RECHECK);
        assertThat(table.publishedRows("")).contains(103L);

        assertThat(job.refresh(event()).next()).isEqualTo(Next.NOTHING);
        assertThat(table.publishedRows("")).contains(104L);
        assertThat(table.publishedRows("p=a")).contains(104L);
    }

    @Test
    void rescanThatIsDisturbedGoesOnFromWhereItStopped() {
        start(false, "p=a", "p=b");
        job.refresh(request());
        Progress disturbedOnce = new Progress() {
            private boolean disturbed;

            @Override
            public void planned(long bytes) {}

            @Override
            public void scanned(long bytes) {}

            @Override
            public void published(int partitions, int of) {
                if (!disturbed) {
                    disturbed = true;
                    throw new FreshstatsException(Kind.BUSY, "DDL came between.");
                }
            }
        };

        assertThat(job.refresher(job.runner)
                        .refresh(request(Flag.FULL), disturbedOnce)
                        .scanned()
                        .files())
                .isEqualTo(2);
        assertThat(job.refresh(request(Flag.FULL)).scanned().files())
                .as("a later rescan starts afresh")
                .isEqualTo(2);
    }

    @Test
    void sampleAboveTheCapIsParked() {
        start(false, "p=a", "p=b");
        sampleWithin(100, Duration.ofHours(1));
        assertFails(Kind.HELD, () -> job.refresh(event("p=a"))).withMessageContaining("above maxBackfillBytes");
        assertThat(job.refresh(request()).figures().orElseThrow().method()).isEqualTo(Method.SAMPLED);
    }

    @Test
    void sampleYieldsAfterItsTimeSliceAndGetsALongerOneNextTime() {
        start(false, "p=a", "p=b");
        sampleWithin(Long.MAX_VALUE, Duration.ZERO);
        long started = System.nanoTime();
        // The slice is at least ten times the planning, which is part of the time so far.
        WatchedRunner slow =
                new WatchedRunner(job.runner).before(run -> LockSupport.parkNanos(11 * (System.nanoTime() - started)));
        RefreshResult result = refresh(slow, event("p=a"));
        assertThat(result.next()).isEqualTo(Next.BACKFILL);
        assertThat(table.publishedRows("")).isEmpty();

        for (int tries = 0; tries < 16 && result.next() == Next.BACKFILL; tries++) {
            result = job.refresh(event());
        }
        assertThat(table.publishedRows("")).contains(200L);
    }

    @Test
    void formatThatChangesDuringASampleIsSampledAgain() {
        start(false, "p=a");
        WatchedRunner altering = new WatchedRunner(job.runner).after(run -> table.setDelimiter("|"));
        RefreshResult result = refresh(altering, Freshstats.sampled(request(), new Sample(50, 1)));
        assertThat(result.figures().orElseThrow().column("note").orElseThrow().nulls())
                .hasValue(100);
    }

    @Test
    void kindThatBecomesWantedIsScannedForItsColumnAloneAndDroppedWithoutAScan() {
        start(false, "p=a", "p=b");
        job.refresh(request());
        table.want(ThetaKind.THETA);
        WatchedRunner watched = new WatchedRunner(job.runner);
        refresh(watched, event());

        assertThat(watched.tasks)
                .flatMap(task -> task.spec().columns())
                .map(Column::name)
                .containsExactly("id", "id");
        assertThat(storedKinds()).containsExactly(ThetaKind.THETA);

        table.want();
        assertThat(job.refresh(event()).scanned().files()).isZero();
        assertThat(storedKinds()).isEmpty();
    }

    private List<StatisticKind<?>> storedKinds() {
        Summaries stored = job.store
                .tables()
                .find(table.name())
                .orElseThrow()
                .summaries("p=b")
                .orElseThrow();
        return stored.columns().values().stream()
                .flatMap(column -> column.kinds().stream())
                .toList();
    }

    @Test
    void summariesOfAnOlderReadingRuleAreScannedAgainForTheAffectedColumnAlone() {
        start(false, "p=a");
        table.setDelimiter("n");
        job.refresh(request());
        job.store.write(handle -> handle.execute("UPDATE segment SET manifest = json_remove(manifest, '$.rules')")
                + handle.execute("UPDATE tracked_table SET state = json_remove(state, '$.rules')"));
        assertThat(job.auditor().audit(List.of(table.name()), List.of()).fixes())
                .hasSize(1);

        WatchedRunner watched = new WatchedRunner(job.runner);
        refresh(watched, event());

        // With this delimiter no id can be parsed, and a newer rule might parse it.
        assertThat(watched.tasks)
                .flatMap(task -> task.spec().columns())
                .map(Column::name)
                .containsExactly("id");
        assertThat(job.refresh(event()).scanned().files()).isZero();
    }

    @Test
    void compactionIsNotScanned() {
        start(true, "p=a", "p=a", "p=a", "p=b");
        job.options = new RefreshOptions(Optional.empty(), job.options.sampling(), job.options.limits(), 1);
        job.refresh(request());
        table.compact("p=a");
        table.load("p=a", 400, 410);

        RefreshResult result = job.refresh(request());
        assertThat(result.scanned().files()).as("the new file alone").isEqualTo(1);
        assertThat(result.figures().orElseThrow().rows()).isEqualTo(410);
        assertThat(result.figures().orElseThrow().files()).isEqualTo(3);
    }

    @Test
    void servicePutsOffAFewDeletesAndSaysSo() {
        start(true, "p=a", "p=b");
        job.refresh(request());
        table.deleteRows("p=a", 0, 6);
        table.load("p=a", 300, 301);

        RefreshResult tolerant = job.refresh(event());
        assertThat(tolerant.scanned().files()).as("the new file alone").isEqualTo(1);
        assertThat(tolerant.notes()).singleElement().asString().contains("about 6 deleted rows");
        assertThat(table.publishedRows("")).contains(201L);
        assertThat(job.auditor().audit(List.of(table.name()), List.of()).fixes())
                .hasSize(1);

        table.deleteRows("p=b", 0, 5);
        assertThat(job.refresh(event()).notes()).as("above 5% in all").isEmpty();
        assertThat(table.publishedRows("")).contains(190L);
    }

    @Test
    void commandsAndSweepsCountEveryDelete() {
        start(true, "p=a", "p=b");
        job.refresh(request());
        long rows = 200;
        for (RefreshRequest exact : List.of(request(), request(Flag.UNATTENDED, Flag.EXACT))) {
            table.deleteRows("p=a", 0, 1);
            assertThat(job.refresh(event()).scanned().files()).isZero();
            assertThat(job.refresh(exact).scanned().files())
                    .as("its own segment")
                    .isEqualTo(1);
            assertThat(table.publishedRows("")).contains(--rows);
        }
    }
}
