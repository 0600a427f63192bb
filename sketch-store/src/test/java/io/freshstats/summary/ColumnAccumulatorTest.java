package io.freshstats.summary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ColumnAccumulatorTest {
    @Test
    void bothZerosAreOneValueAndSoAreAllNans() {
        ColumnFigures figures = figures("double", 6, values -> {
            for (double value : new double[] {-0.0, 0.0, Double.NaN, Double.longBitsToDouble(-1), -1e-7}) {
                values.addDouble(value);
            }
            values.addDouble(Double.POSITIVE_INFINITY);
        });

        assertThat(figures.ndv()).hasValue(4);
        assertThat(figures.min()).hasValue("-0.0000001");
        assertThat(figures.max()).hasValue("Infinity");
    }

    @Test
    void nanAloneHasNoBounds() {
        ColumnFigures figures = figures("float", 1, values -> values.addDouble(Float.NaN));

        assertThat(figures.ndv()).hasValue(1);
        assertThat(figures.min()).isEmpty();
    }

    @Test
    void decimalsAreOneValueInEveryWidth() {
        ColumnFigures figures = figures("decimal(38,2)", 5, values -> {
            values.addLong(-5);
            values.addDecimal(BigInteger.valueOf(-5), 1);
            values.addDecimal(-1, -5);
            values.addDecimal(BigInteger.TWO.pow(63), 1);
            values.addDecimal(new BigInteger("-" + "9".repeat(38)), 1);
        });

        assertThat(figures.ndv()).hasValue(3);
        assertThat(figures.min()).hasValue("-" + "9".repeat(36) + ".99");
        assertThat(figures.max()).hasValue("92233720368547758.08");
    }

    @Test
    void batchesOfDecimalsGiveTheFiguresOfSingleOnes() {
        SplittableRandom random = new SplittableRandom(3);
        long[] lows = random.longs(8000).toArray();
        long[] highs = Arrays.stream(lows)
                .map(low -> random.nextBoolean() ? low >> 63 : random.nextInt())
                .toArray();

        ColumnFigures singly = figures("decimal(38,2)", lows.length, values -> {
            for (int i = 0; i < lows.length; i++) {
                values.addDecimal(highs[i], lows[i]);
            }
        });
        ColumnFigures batched = figures("decimal(38,2)", lows.length, values -> {
            for (int i = 0; i < lows.length; i += 500) {
                values.addDecimals(Arrays.copyOfRange(highs, i, i + 500), Arrays.copyOfRange(lows, i, i + 500), 500);
            }
        });

        assertThat(batched).isEqualTo(singly);
    }

    @Test
    void timestampsAreOneValueInEveryUnit() {
        ColumnFigures figures = figures("timestamp", 4, values -> {
            values.addTimestamp(-1, 999_000_000);
            values.addTimestamps(new long[] {-1}, 1, 1_000);
            values.addTimestamps(new long[] {-1_000, 60_000_000}, 2, 1_000_000);
        });

        assertThat(figures.ndv()).hasValue(2);
        assertThat(figures.min()).hasValue("1969-12-31 23:59:59.999");
        assertThat(figures.max()).hasValue("1970-01-01 00:01:00");
    }

    @Test
    void aDateThatNoEngineParsesIsNoBound() {
        ColumnFigures figures = figures("date", 2, values -> values.addLongs(new long[] {0, Integer.MAX_VALUE}, 0, 2));

        assertThat(figures.min()).hasValue("1970-01-01");
        assertThat(figures.max()).isEmpty();
    }

    @Test
    void textIsCutAndPaddedAsItsTypeSays() {
        Consumer<ColumnAccumulator> words = values -> {
            for (String word : new String[] {"", "a", "a ", "abcd", "abce"}) {
                values.addBytes(word.getBytes(UTF_8), 0, word.length(), 2);
            }
        };

        assertThat(figures("string", 10, words)).isEqualTo(text("string", 5, 4, 2.2));
        assertThat(figures("varchar(3)", 10, words)).isEqualTo(text("varchar(3)", 4, 3, 1.8));
        assertThat(figures("char(3)", 10, words)).isEqualTo(text("char(3)", 3, 3, 3));
    }

    @Test
    void textIsCutByCharactersAndMeasuredInBytes() {
        Consumer<ColumnAccumulator> words = values -> {
            for (String word : new String[] {"東京都", "東京港", "東北線", "東北線です", "é", "é    x"}) {
                byte[] bytes = word.getBytes(UTF_8);
                values.addSlices(bytes, new int[] {0}, new int[] {bytes.length}, 1);
            }
        };

        assertThat(figures("varchar(3)", 6, words)).isEqualTo(text("varchar(3)", 5, 9, 42 / 6.0));
        assertThat(figures("char(3)", 6, words)).isEqualTo(text("char(3)", 4, 9, 44 / 6.0));
    }

    @Test
    void unparsedValuesAreNulls() {
        ColumnFigures figures = figures("string", 3, values -> {
            values.addNulls(2);
            values.addUnparsed();
        });

        assertThat(figures.nulls()).hasValue(3);
        assertThat(figures.unparsed()).hasValue(1);
        assertThat(figures.ndv()).hasValue(0);
        assertThat(figures.avgLength()).isEmpty();
    }

    @Test
    void aKeyNeverHasMoreValuesThanRows() {
        for (int rows = 10_000; rows <= 100_000; rows += 10_000) {
            long[] keys = LongStream.range(0, rows).toArray();
            ColumnFigures figures = figures("bigint", rows, values -> values.addLongs(keys, 0, keys.length));

            ColumnFigures.Range range = figures.ndvRange().orElseThrow();
            assertThat(figures.ndv().orElseThrow()).isBetween(range.low(), range.high());
            assertThat(range.high()).isBetween(rows * 98L / 100, (long) rows);
        }
    }

    @Test
    void aSinkGetsEveryHash() {
        Set<Long> seen = new HashSet<>();
        ColumnAccumulator values = new ColumnAccumulator(
                ColumnType.parse("int"),
                (hashes, count) -> Arrays.stream(hashes, 0, count).forEach(seen::add));

        values.addLong(-1);
        values.addLongs(LongStream.range(0, 1_001).toArray(), 1, 1_000);
        LongStream.range(2_000, 2_999).forEach(values::addLong);
        values.summary();

        assertThat(seen).hasSize(2_000);
    }

    private static ColumnFigures text(String type, long ndv, long maxLength, double avgLength) {
        return ColumnFigures.builder("c", ColumnType.parse(type))
                .ndv(ndv)
                .ndvRange(ndv, ndv)
                .nulls(0)
                .maxLength(maxLength)
                .avgLength(avgLength)
                .build();
    }

    private static ColumnFigures figures(String type, long rows, Consumer<ColumnAccumulator> fill) {
        Column column = new Column("c", ColumnType.parse(type), 0);
        ColumnAccumulator accumulator = new ColumnAccumulator(column.type());
        fill.accept(accumulator);
        return accumulator.summary().figures(column, rows);
    }
}
