package io.freshstats.hive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.freshstats.catalog.Freshstats;
import io.freshstats.model.Figures;
import io.freshstats.model.Method;
import io.freshstats.refresh.RefreshOptions;
import io.freshstats.refresh.RefreshOptions.Policy;
import io.freshstats.refresh.RefreshRequest.Flag;
import io.freshstats.refresh.RefreshResult;
import io.freshstats.refresh.RefreshResult.Next;
import io.freshstats.sample.Sample;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** When a sample is taken, and what it may replace. */
class SamplingPolicyTest extends RefreshFixture {
    private static final Sample TENTH = new Sample(10, 7);

    /** Two partitions of 30 files, with 3,000 ids in all. */
    @BeforeEach
    void createLargeTable() {
        warehouse.createTable("t", "id int, note string", "p string");
        warehouse.addPartitions("t", "p=0", "p=1");
        load(0, 60);
    }

    private void load(int firstFile, int endFile) {
        for (int file = firstFile; file < endFile; file++) {
            write("p=" + file % 2, "f" + file, 1000 + file * 50, 1000 + file * 50 + 50);
        }
    }

    private void policy(Policy policy, long firstAboveBytes) {
        job.options = new RefreshOptions(
                job.options.columns(),
                new RefreshOptions.Sampling(policy, 10, 20, firstAboveBytes),
                job.options.limits(),
                job.options.segmentBytes());
    }

    @Test
    void sampleIsLabelledHasNoBoundsAndGivesWayToAFullScan() {
        RefreshResult result = job.refresh(Freshstats.sampled(whole(), TENTH));

        Figures sampled = figures(result);
        assertThat(sampled.method()).isEqualTo(Method.SAMPLED);
        assertThat(result.scanned().files()).isLessThan(30);
        assertThat(warehouse.rows("t")).isEqualTo(3000);
        assertThat(warehouse.rows("t", "p=1")).isEqualTo(1500);
        assertThat(warehouse.ndv("t", "id")).isCloseTo(3000, within(300L));
        assertThat(warehouse.statistics("t", "id").orElseThrow().getLongStats().isSetLowValue())
                .isFalse();

        assertThat(figures(refresh()).method()).isEqualTo(Method.FULL);
        assertThat(warehouse.statistics("t", "id").orElseThrow().getLongStats().getLowValue())
                .isEqualTo(1000);
    }

    @Test
    void sampleNeverReplacesCurrentSummaries() {
        Figures full = figures(refresh());

        RefreshResult result = job.refresh(Freshstats.sampled(whole(), TENTH));

        assertThat(figures(result)).isEqualTo(full);
        assertThat(result.scanned().files()).isZero();
        assertThat(result.notes()).singleElement().asString().contains("no sample was taken");
    }

    @Test
    void sampledNdvIsNeverBelowWhatWasScannedInFull() {
        warehouse.addPartitions("t", "p=rare");
        warehouse.writeParquet("t", "p=rare", "a", "SELECT 1 AS id, 'r' || range AS note FROM range(40)");
        job.refresh(whole(Flag.NO_BACKFILL).withPartitions(Set.of("p=rare")));

        for (long seed = 0; seed < 3; seed++) {
            job.refresh(Freshstats.sampled(whole(), new Sample(10, seed)));
            assertThat(warehouse.ndv("t", "note")).isGreaterThanOrEqualTo(40);
        }
    }

    @Test
    void sampledPolicyExtrapolatesUntilTheDataHasMovedByTheThreshold() {
        policy(Policy.SAMPLED, 0);
        assertThat(job.refresh(event("p=0")).scanned().files()).isPositive();
        long event = warehouse.lastEventId();
        assertThat(job.refresh(event("p=0")).scanned().files()).isZero();
        assertThat(warehouse.lastEventId()).isEqualTo(event);

        load(60, 66);
        RefreshResult between = job.refresh(event("p=0"));
        assertThat(between.scanned().files()).isZero();
        assertThat(warehouse.rows("t")).isCloseTo(3300, within(30L));
        assertThat(warehouse.rows("t", "p=1")).isCloseTo(1650, within(15L));
        assertThat(warehouse.ndv("t", "id")).as("a key stays one").isGreaterThan(3000);

        load(66, 74);
        assertThat(job.refresh(event("p=0")).scanned().files()).isPositive();
        assertThat(warehouse.rows("t")).isEqualTo(3700);
    }

    @Test
    void autoPolicyFillsOnlyGapsFromASampleAndThenScansInFull() {
        policy(Policy.AUTO, 1000);
        warehouse.alterPartition("t", "p=0", partition -> partition.putToParameters("numRows", "1234"));

        RefreshResult first = job.refresh(event("p=0"));

        assertThat(first.next()).isEqualTo(Next.BACKFILL);
        assertThat(warehouse.rows("t")).isEqualTo(3000);
        assertThat(warehouse.rows("t", "p=0")).isEqualTo(1234);
        assertThat(warehouse.rows("t", "p=1")).isEqualTo(1500);
        assertThat(warehouse.ndv("t", "note")).isEqualTo(3);

        RefreshResult second = job.refresh(event());
        assertThat(figures(second).method()).isEqualTo(Method.FULL);
        assertThat(second.next()).isEqualTo(Next.NOTHING);
        assertThat(warehouse.rows("t", "p=0")).isEqualTo(1500);
    }
}
