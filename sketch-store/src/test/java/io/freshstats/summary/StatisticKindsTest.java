package io.freshstats.summary;

import static io.freshstats.summary.FrequentValuesKind.FREQUENT_VALUES;
import static io.freshstats.summary.QuantilesKind.QUANTILES;
import static io.freshstats.summary.ThetaKind.THETA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnValue;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StatisticKindsTest {
    private static final Column ID = new Column("id", ColumnType.parse("bigint"), 0);
    private static final Column CODE = new Column("code", ColumnType.parse("char(2)"), 1, 9);
    private static final Set<StatisticKind<?>> WANTED = Set.of(THETA, QUANTILES, FREQUENT_VALUES);
    /** Version 2, with a Theta sketch and frequent values of a CHAR, and quantiles of a BIGINT. */
    private static final String PINNED =
            "46530204040469640008000001060216020000000000000000000204200201070e03080200afcd1d07f465b9090a8401"
                    + "7005010f00900108000200000000000000900101008e0100000000000000000000010000000000000000000000000000"
                    + "0001000000000000001002010f019001080008636f6465021804001208020e00000000000c0604180201070e03080100"
                    + "cd23c308062001030300003acc93c67ef0665b33013f0c820104006004010a0a03000000010000000000000002000000"
                    + "0000000000000000000000000200000000000000cd23c3243536b457029a8f99cca48d9bb4af0104c3a9e93911ba";

    @Test
    void idsAreDistinctAndLeaveRoomForTheRequiredSections() {
        assertThat(StatisticKinds.ALL)
                .map(StatisticKind::id)
                .doesNotHaveDuplicates()
                .allMatch(id -> id > 2);
    }

    @Test
    void theStoredFormIsPinned() throws DamagedSummaryException {
        ColumnAccumulator codes = new ColumnAccumulator(CODE.type(), null, WANTED);
        codes.addBytes("é x".getBytes(UTF_8), 0, 4, 2);
        Summaries scanned = ids(0, 2, QUANTILES).with(new Summaries(2, Map.of(CODE, codes.summary())));

        assertThat(HexFormat.of().formatHex(scanned.toBytes())).isEqualTo(PINNED);
        Summaries stored = Summaries.fromBytes(HexFormat.of().parseHex(PINNED));
        assertThat(stored.statistic(ID, QUANTILES).orElseThrow().at(0, 1))
                .map(ColumnValue::text)
                .containsExactly("0", "1");
        assertThat(ThetaKindTest.estimate(stored.statistic(CODE, THETA).orElseThrow()))
                .isEqualTo(1);
        assertThat(stored.statistic(CODE, FREQUENT_VALUES).orElseThrow().items())
                .containsExactly(new FrequentValues.Item(new ColumnValue.OfText("é"), 2, false));
    }

    @Test
    void aMissingKindIsScannedAloneAndPutBesideTheStoredOnes() {
        Summaries stored = ids(0, 100, THETA);
        assertThat(stored.missingKinds(ID, WANTED)).isEqualTo(Set.of(QUANTILES, FREQUENT_VALUES));
        assertThat(stored.missingKinds(CODE, WANTED)).isEqualTo(Set.of(THETA, FREQUENT_VALUES));

        Summaries both = stored.with(ids(0, 100, FREQUENT_VALUES, QUANTILES));

        assertThat(both.missingKinds(ID, WANTED)).isEmpty();
        assertThat(both).isEqualTo(ids(0, 100, QUANTILES, THETA, FREQUENT_VALUES));
        assertThat(both.figures()).isEqualTo(ids(0, 100).figures());
        assertThat(both.onlyKinds(column -> Set.of(THETA))).isEqualTo(stored);
    }

    @Test
    void aScanThatReadOtherValuesKeepsNoStoredKind() {
        assertThat(ids(0, 100, THETA).with(ids(1, 101, QUANTILES))).isEqualTo(ids(1, 101, QUANTILES));
    }

    @Test
    void aMergeKeepsOnlyTheKindsOfAllItsParts() {
        Summaries merged = Summaries.merge(List.of(ids(0, 10, THETA, QUANTILES), ids(10, 20, FREQUENT_VALUES, THETA)));

        assertThat(merged).isEqualTo(ids(0, 20, THETA));
        assertThat(merged.column(ID).orElseThrow().kinds()).isEqualTo(Set.of(THETA));
        assertThat(merged.statistic(ID, QUANTILES)).isEmpty();
    }

    @Test
    void aColumnWithoutValuesHasEveryKind() {
        ColumnAccumulator nulls = new ColumnAccumulator(ID.type());
        nulls.addNulls(5);

        for (Summaries none : List.of(Summaries.empty(List.of(ID)), new Summaries(5, Map.of(ID, nulls.summary())))) {
            assertThat(none.missingKinds(ID, WANTED)).isEmpty();
            assertThat(ThetaKindTest.estimate(none.statistic(ID, THETA).orElseThrow()))
                    .isZero();
            assertThat(none.statistic(ID, QUANTILES).orElseThrow().at(0.5)).isEmpty();
            assertThat(none.statistic(ID, FREQUENT_VALUES).orElseThrow().items())
                    .isEmpty();
            assertThat(Summaries.merge(List.of(none, ids(0, 10, THETA))).missingKinds(ID, WANTED))
                    .isEqualTo(Set.of(QUANTILES, FREQUENT_VALUES));
        }
        assertThat(ids(0, 0, THETA)).isEqualTo(Summaries.empty(List.of(ID)));
    }

    @Test
    void aFailedColumnGivesNoStatistic() {
        ColumnAccumulator values = new ColumnAccumulator(ID.type(), null, WANTED);
        values.addLong(1);
        values.fail("A file holds it as a list.");

        assertThat(new Summaries(2, Map.of(ID, values.summary())).statistic(ID, THETA))
                .isEmpty();
    }

    @Test
    void countsAreNeededOnlyByACollectorThatUsesThem() {
        assertThat(new ColumnAccumulator(ID.type()).needsCounts()).isFalse();
        assertThat(new ColumnAccumulator(ID.type(), null, Set.of(THETA)).needsCounts())
                .isFalse();
        assertThat(new ColumnAccumulator(CODE.type(), null, Set.of(QUANTILES)).needsCounts())
                .isFalse();
        assertThat(new ColumnAccumulator(ID.type(), null, Set.of(THETA, QUANTILES)).needsCounts())
                .isTrue();
    }

    @Test
    void aValueThatOccursNoTimesLeavesNoTrace() {
        ColumnAccumulator values = new ColumnAccumulator(ID.type(), null, WANTED);
        values.addLong(1, 0);
        values.addDecimal(1, 1, 0);
        values.addDouble(1, 0);
        values.addTimestamp(1, 1, 0);
        values.addBytes(new byte[1], 0, 1, 0);

        assertThat(new Summaries(0, Map.of(ID, values.summary()))).isEqualTo(Summaries.empty(List.of(ID)));
    }

    private static Summaries ids(long from, long to, StatisticKind<?>... kinds) {
        ColumnAccumulator values = new ColumnAccumulator(ID.type(), null, List.of(kinds));
        long[] ids = LongStream.range(from, to).toArray();
        values.addLongs(ids, 0, ids.length);
        return new Summaries(ids.length, Map.of(ID, values.summary()));
    }
}
