package io.freshstats.summary;

import static io.freshstats.summary.ThetaKind.THETA;
import static io.freshstats.summary.ThetaKind.THETA_NANOS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnValue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.datasketches.memory.Memory;
import org.apache.datasketches.theta.CompactSketch;
import org.apache.datasketches.theta.UpdateSketch;

class ThetaKindTest {
    @Property(tries = 15, seed = "1")
    void anySplitGivesTheBytesOfTheLibrarysSketchOfIcebergsSerialisation(@ForAll Random random)
            throws DamagedSummaryException {
        for (String type : Stream.concat(RandomColumn.ORDERED_TYPES.stream(), RandomColumn.OTHER_TYPES.stream())
                .toList()) {
            RandomColumn data = RandomColumn.of(type, random);
            List<ColumnValue> distinct = data.runs().stream()
                    .map(run -> data.value(run.key()))
                    .distinct()
                    .toList();
            byte[] expected = librarySketch(distinct.stream().map(value -> singleValueBytes(data, value)));

            for (Summaries summaries : List.of(data.scan(THETA, random), data.summarise(THETA, random))) {
                ThetaSummary found = summaries.statistic(data.column(), THETA).orElseThrow();
                long counted = distinct.stream()
                        .filter(value -> !value.text().isEmpty())
                        .count();
                assertThat(found.toBytes()).as(type).isEqualTo(expected);
                assertThat(estimate(found)).isCloseTo((double) counted, withinPercentage(counted <= 4096 ? 0 : 5));
            }
        }
    }

    @Property(tries = 10, seed = "1")
    void batchesOfStringsOfAnyLengthGiveTheLibrarysSketch(@ForAll Random random) {
        byte[] page = new byte[20_000];
        random.nextBytes(page);
        int count = new int[] {700, 4_200, 30_000}[random.nextInt(3)];
        int[] lengths = random.ints(count, 0, 70).toArray();
        // Every tenth value ends with the array, where no whole block can be read.
        int[] offsets = IntStream.range(0, count)
                .map(i -> page.length - lengths[i] - (i % 10 == 0 ? 0 : random.nextInt(19_000)))
                .toArray();
        Column column = new Column("c", ColumnType.parse("binary"), 0);
        ColumnAccumulator values = new ColumnAccumulator(column.type(), null, List.of(THETA));

        values.addSlices(page, offsets, lengths, count);

        assertThat(values.summary().get(THETA).orElseThrow().toBytes())
                .isEqualTo(librarySketch(IntStream.range(0, count)
                        .mapToObj(i -> Arrays.copyOfRange(page, offsets[i], offsets[i] + lengths[i]))));
    }

    @Example
    void unionsAroundTheNominalSizeAreTheLibrarys() {
        int[] sizes = {0, 1, 2, 4_095, 4_096, 4_097, 9_000};
        for (int first : sizes) {
            for (int all : sizes) {
                int split = Math.min(first, all);
                ThetaSummary union = THETA.merge(List.of(sketchOfRange(0, split), sketchOfRange(split / 2, all)));

                UpdateSketch library = UpdateSketch.builder().build();
                LongStream.range(0, all).forEach(library::update);
                assertThat(union.toBytes())
                        .as("%d of %d", split, all)
                        .isEqualTo(library.rebuild().compact().toByteArray());
            }
        }
    }

    @Property(tries = 60, seed = "1")
    void unionsOfManyOverlappingPartsOfAnySizeAreTheLibrarys(@ForAll Random random) {
        UpdateSketch library = UpdateSketch.builder().build();
        List<ThetaSummary> parts = new ArrayList<>();
        for (int i = 1 + random.nextInt(6); i >= 0; i--) {
            long from = random.nextInt(new int[] {1, 50, 5_000}[random.nextInt(3)]);
            long to = from + random.nextInt(new int[] {3, 300, 4_500, 20_000}[random.nextInt(4)]);
            LongStream.range(from, to).forEach(library::update);
            parts.add(sketchOfRange(from, to));
        }

        assertThat(THETA.merge(parts).toBytes())
                .isEqualTo(library.rebuild().compact().toByteArray());
    }

    @Property(tries = 20, seed = "1")
    void longColumnsWithRepeatsGiveTheLibrarysSketch(@ForAll Random random) {
        int distinct = new int[] {300, 4_097, 4_400, 9_000, 50_000, Integer.MAX_VALUE}[random.nextInt(6)];
        LongStream drawn = random.longs(20_000 + random.nextInt(80_000), 0, distinct);
        long[] column = (random.nextBoolean() ? drawn : drawn.sorted()).toArray();
        ValueCollector<ThetaSummary> values = THETA.collector(ColumnType.parse("bigint"));

        values.addLongs(column, 0, column.length);

        UpdateSketch library = UpdateSketch.builder().build();
        LongStream.of(column).forEach(library::update);
        assertThat(values.summary().toBytes())
                .isEqualTo(library.rebuild().compact().toByteArray());
    }

    @Example
    void hashesThatCrowdOneEndOfTheTableAreAllKept() {
        for (long lowest : new long[] {1, Long.MAX_VALUE - 9_000}) {
            LeastHashes least = new LeastHashes();
            LongStream.range(0, 9_000).forEach(i -> least.add(lowest + i * 11 % 9_000));

            long[] ascending = LongStream.range(lowest, lowest + 9_000).toArray();
            assertThat(least.summary().toBytes())
                    .isEqualTo(ThetaSummary.ofLeast(ascending, ascending.length, Long.MAX_VALUE)
                            .toBytes());
        }
    }

    @Example
    void edgeValuesHaveTheBytesThatTheSpecificationGives() {
        assertHashes(THETA, "double", values -> values.addDouble(-0.0, 1), "0000000000000080");
        assertHashes(THETA, "float", values -> values.addDouble(Float.NaN, 1), "0000c07f");
        assertHashes(THETA, "smallint", values -> values.addLong(-2, 1), "feffffff");
        assertHashes(
                THETA,
                "decimal(20,0)",
                values -> values.addLongs(new long[] {0, 127, 128, -128, -129, Long.MIN_VALUE}, 0, 6),
                "00",
                "7f",
                "0080",
                "80",
                "ff7f",
                "8000000000000000");
        assertHashes(THETA, "decimal(20,0)", values -> values.addWideDecimal(0, -1, 1), "00ffffffffffffffff");
        assertHashes(THETA, "string", values -> values.addBytes(new byte[1], 0, 0, 1));
    }

    @Example
    void timestampsAreHashedInTheKindsUnitWhateverTheFilesUnit() {
        Consumer<ValueCollector<ThetaSummary>> times = values -> {
            values.addTimestamp(-1, 999_999_999, 1);
            values.addTimestamps(new long[] {-1}, 1, 1_000_000_000);
            values.addTimestamps(new long[] {1}, 1, 1_000);
        };

        assertHashes(THETA, "timestamp", times, "ffffffffffffffff", "e803000000000000");
        assertHashes(THETA_NANOS, "timestamp", times, "ffffffffffffffff", "40420f0000000000");
    }

    private static ThetaSummary sketchOfRange(long from, long to) {
        ValueCollector<ThetaSummary> values = THETA.collector(ColumnType.parse("bigint"));
        values.addLongs(LongStream.range(0, to).toArray(), (int) from, (int) (to - from));
        return values.summary();
    }

    private static void assertHashes(
            ThetaKind kind, String type, Consumer<ValueCollector<ThetaSummary>> fill, String... hashedBytes) {
        ValueCollector<ThetaSummary> values = kind.collector(ColumnType.parse(type));
        fill.accept(values);
        assertThat(values.summary().toBytes())
                .isEqualTo(librarySketch(Stream.of(hashedBytes).map(HexFormat.of()::parseHex)));
    }

    private static byte[] librarySketch(Stream<byte[]> values) {
        UpdateSketch sketch = UpdateSketch.builder().build();
        values.forEach(sketch::update);
        return sketch.rebuild().compact().toByteArray();
    }

    private static byte[] singleValueBytes(RandomColumn data, ColumnValue value) {
        ByteBuffer four = ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer eight = ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
        return switch (data.column().type().kind()) {
            case BOOLEAN -> new byte[] {(byte) (((ColumnValue.OfBoolean) value).value() ? 1 : 0)};
            case INT -> four.putInt((int) ((ColumnValue.OfLong) value).value()).array();
            case DATE ->
                four.putInt((int) ((ColumnValue.OfDate) value).value().toEpochDay())
                        .array();
            case BIGINT -> eight.putLong(((ColumnValue.OfLong) value).value()).array();
            case TIMESTAMP ->
                eight.putLong(RandomColumn.micros((ColumnValue.OfTimestamp) value))
                        .array();
            case FLOAT -> four.putFloat(((ColumnValue.OfFloat) value).value()).array();
            case DOUBLE ->
                eight.putDouble(((ColumnValue.OfDouble) value).value()).array();
            case DECIMAL ->
                ((ColumnValue.OfDecimal) value).value().unscaledValue().toByteArray();
            default -> data.bytes(value);
        };
    }

    /** What an engine reads from the sketch. */
    static double estimate(ThetaSummary summary) {
        return CompactSketch.wrap(Memory.wrap(summary.toBytes())).getEstimate();
    }
}
