package io.freshstats.summary;

import io.freshstats.model.ColumnType;
import java.math.BigInteger;
import java.util.BitSet;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Takes one column's values, on one thread, and gives their summary. The caller uses the methods that fit the column's
 * type, in any order.
 *
 * <p>A method with {@code times} takes a run, or a dictionary's entry with how often it occurs, and ignores a value
 * that occurs 0 times. Strings, booleans and NULLs always need their true counts. Unless {@link #needsCounts()}, a
 * number, date or timestamp that occurs often need be added only once.
 */
public final class ColumnAccumulator {
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long NAN_BITS = Double.doubleToLongBits(Double.NaN);

    private final DistinctValues distinct;
    private final @Nullable RowSink rows;
    /** Null unless further kinds are collected, so that a plain scan pays only for that test. */
    private final @Nullable ValueCollector<List<Section<?>>> kinds;

    private final boolean needsCounts;
    private final StringLengths stringLengths;

    private long nulls;
    private long unparsed;
    private long trues;
    private long falses;
    private final NarrowBounds narrowBounds = new NarrowBounds();
    private final WideBounds bounds = new WideBounds();
    private @Nullable String failure;
    private boolean dependsOnSchema;
    private boolean readByPosition;

    public ColumnAccumulator(ColumnType type) {
        this(type, null, List.of());
    }

    /** With a sink, the hashes go there and the summary's HLL sketch stays empty. {@link #summary()} flushes them. */
    public ColumnAccumulator(ColumnType type, @Nullable HashSink sink) {
        this(type, sink, List.of());
    }

    /** Also collects those of the kinds that support the type. */
    public ColumnAccumulator(ColumnType type, @Nullable HashSink sink, Collection<? extends StatisticKind<?>> wanted) {
        this(type, sink, KindCollectors.of(type, wanted), null);
    }

    private ColumnAccumulator(
            ColumnType type, @Nullable HashSink sink, @Nullable KindCollectors kinds, @Nullable RowSink rows) {
        distinct = sink == null ? new HllBuilder() : new HashBuffer(sink);
        this.rows = rows;
        this.kinds = rows == null ? kinds : new RowHashes(rows);
        needsCounts = rows != null || (kinds != null && kinds.needsCounts());
        stringLengths = new StringLengths(type);
    }

    /** An accumulator that also passes each row's hash to the sink. */
    public static ColumnAccumulator inRowOrder(ColumnType type, RowSink rows) {
        return new ColumnAccumulator(type, null, null, rows);
    }

    /** Whether values must come in the order of their rows, with NULLs in their turn or through {@link #placeNulls}. */
    public boolean needsRowOrder() {
        return rows != null;
    }

    /** Says which of the next rows are NULL. The values of the others follow. */
    public void placeNulls(BitSet places, int count) {
        nulls += places.cardinality();
        if (rows != null) {
            rows.placeNulls(places, count);
        }
    }

    /** Whether every value must be added as often as it occurs. If not, a dictionary's used entries are enough. */
    public boolean needsCounts() {
        return needsCounts;
    }

    public void addNulls(long count) {
        nulls += count;
        if (rows != null && count > 0) {
            rows.addNulls(count);
        }
    }

    /** A value that cannot be read as the column's type: a NULL that is also reported. */
    public void addUnparsed() {
        addUnparsed(1);
    }

    public void addUnparsed(long count) {
        addNulls(count);
        unparsed += count;
    }

    public void addBooleans(long trueCount, long falseCount) {
        trues += trueCount;
        falses += falseCount;
        if (kinds != null && trueCount > 0) {
            kinds.addLong(1, trueCount);
        }
        if (kinds != null && falseCount > 0) {
            kinds.addLong(0, falseCount);
        }
    }

    /** An integer, a date as days since 1970, or a decimal unscaled at the table's scale. */
    public void addLong(long value) {
        addLong(value, 1);
    }

    public void addLong(long value, long times) {
        if (times > 0) {
            widenAndHash(value);
            if (kinds != null) {
                kinds.addLong(value, times);
            }
        }
    }

    /** The first {@code count} values, each as often as {@code times} says at its index. */
    public void addLongs(long[] values, long[] times, int count) {
        for (int i = 0; i < count; i++) {
            addLong(values[i], times[i]);
        }
    }

    public void addLongs(long[] values, int offset, int count) {
        if (kinds != null) {
            kinds.addLongs(values, offset, count);
        }
        distinct.addLongs(values, offset, offset + count, 1, narrowBounds);
    }

    /** A decimal of up to 38 digits, unscaled at the table's scale. */
    public void addDecimal(BigInteger unscaled, long times) {
        addDecimal(unscaled.shiftRight(64).longValueExact(), unscaled.longValue(), times);
    }

    /** An unscaled decimal as the halves of a two's complement 128-bit integer. */
    public void addDecimal(long high, long low) {
        addDecimal(high, low, 1);
    }

    public void addDecimal(long high, long low, long times) {
        if (high == low >> 63) {
            addLong(low, times);
        } else if (times > 0) {
            bounds.widen(high, low);
            distinct.add(ValueHash.of(high, low));
            if (kinds != null) {
                kinds.addWideDecimal(high, low, times);
            }
        }
    }

    /** The first {@code count} decimals, by their halves. The arrays are overwritten. */
    public void addDecimals(long[] highs, long[] lows, int count) {
        if (kinds != null) {
            for (int i = 0; i < count; i++) {
                addDecimal(highs[i], lows[i]);
            }
            return;
        }
        int narrow = 0;
        int wide = 0;
        for (int i = 0; i < count; i++) {
            long high = highs[i];
            long low = lows[i];
            if (high == low >> 63) {
                lows[narrow++] = low;
            } else {
                bounds.widen(high, low);
                highs[wide++] = ValueHash.of(high, low);
            }
        }
        distinct.addAll(highs, wide);
        distinct.addLongs(lows, 0, narrow, 1, narrowBounds);
    }

    /** A DOUBLE, or a FLOAT widened. For the NDV, both zeros are one value, and so are all NaNs. */
    public void addDouble(double value) {
        addDouble(value, 1);
    }

    public void addDouble(double value, long times) {
        if (times <= 0) {
            return;
        }
        if (Double.isNaN(value)) {
            distinct.add(ValueHash.of(NAN_BITS));
        } else {
            widenAndHash(SortKey.sortable(value));
        }
        if (kinds != null) {
            kinds.addDouble(value, times);
        }
    }

    /** Many values as {@link #addDouble} takes them, given as their bits. The array is overwritten. */
    public void addDoubles(long[] bits, int count) {
        int kept = 0;
        for (int i = 0; i < count; i++) {
            double value = Double.longBitsToDouble(bits[i]);
            if (kinds != null || Double.isNaN(value)) {
                addDouble(value);
            } else {
                bits[kept++] = SortKey.sortable(value);
            }
        }
        distinct.addLongs(bits, 0, kept, 1, narrowBounds);
    }

    /** A time with no zone; {@code nano} is from 0 to 999,999,999. */
    public void addTimestamp(long epochSecond, int nano) {
        addTimestamp(epochSecond, nano, 1);
    }

    public void addTimestamp(long epochSecond, int nano, long times) {
        if (times > 0) {
            bounds.widen(epochSecond, nano);
            distinct.add(ValueHash.of(epochSecond * NANOS_PER_SECOND + nano));
            if (kinds != null) {
                kinds.addTimestamp(epochSecond, nano, times);
            }
        }
    }

    /** The first {@code count} values, each as often as {@code times} says at its index. */
    public void addTimestamps(long[] values, long[] times, int count, long unitsPerSecond) {
        long nanosPerUnit = NANOS_PER_SECOND / unitsPerSecond;
        for (int i = 0; i < count; i++) {
            int nano = (int) (Math.floorMod(values[i], unitsPerSecond) * nanosPerUnit);
            addTimestamp(Math.floorDiv(values[i], unitsPerSecond), nano, times[i]);
        }
    }

    /** Times as counts since 1970 of a unit that divides the second: 1,000 for milliseconds, and so on. */
    public void addTimestamps(long[] values, int count, long unitsPerSecond) {
        if (kinds != null) {
            kinds.addTimestamps(values, count, unitsPerSecond);
        }
        long nanosPerUnit = NANOS_PER_SECOND / unitsPerSecond;
        NarrowBounds inUnits = new NarrowBounds();
        distinct.addLongs(values, 0, count, nanosPerUnit, inUnits);
        if (!inUnits.isEmpty()) {
            for (long time : new long[] {inUnits.min(), inUnits.max()}) {
                bounds.widen(Math.floorDiv(time, unitsPerSecond), Math.floorMod(time, unitsPerSecond) * nanosPerUnit);
            }
        }
    }

    /** Text as UTF-8, or binary. CHAR(n) and VARCHAR(n) are cut to n characters, and CHAR counts as padded to n. */
    public void addBytes(byte[] bytes, int offset, int length) {
        addString(bytes, offset, length, 1);
    }

    public void addBytes(byte[] bytes, int offset, int length, long times) {
        if (times > 0) {
            addString(bytes, offset, length, times);
        }
    }

    /** Many values of one array, each as {@link #addBytes(byte[], int, int)} takes it. */
    public void addSlices(byte[] bytes, int[] offsets, int[] lengths, int count) {
        if (stringLengths.hasLimit()) {
            for (int i = 0; i < count; i++) {
                addBytes(bytes, offsets[i], lengths[i]);
            }
            return;
        }
        stringLengths.addWhole(lengths, 0, count);
        distinct.addSlices(bytes, offsets, lengths, 0, count);
        if (kinds != null) {
            kinds.addSlices(bytes, offsets, lengths, 0, count);
        }
    }

    /** Leaves the column without figures, for the reason given. Other columns are not affected. */
    public void fail(String message) {
        failure = BasicStatistics.eitherFailure(failure, message);
    }

    /** See {@link ColumnSummary#dependsOnSchema()}. */
    public void dependOnSchema() {
        dependsOnSchema = true;
    }

    /** See {@link ColumnSummary#readByPosition()}. */
    public void markReadByPosition() {
        readByPosition = true;
    }

    public ColumnSummary summary() {
        if (!narrowBounds.isEmpty()) {
            bounds.widen(narrowBounds.min() >> 63, narrowBounds.min());
            bounds.widen(narrowBounds.max() >> 63, narrowBounds.max());
        }
        BasicStatistics basic = new BasicStatistics(
                new BasicStatistics.Counts(nulls, unparsed, trues, falses, stringLengths.total(), stringLengths.max()),
                bounds.min(),
                bounds.max(),
                failure,
                dependsOnSchema,
                readByPosition);
        return ColumnSummary.of(basic, distinct.finish(), kinds == null ? List.of() : kinds.summary());
    }

    private void addString(byte[] bytes, int offset, int length, long times) {
        int kept = stringLengths.add(bytes, offset, length, times);
        distinct.add(ValueHash.of(bytes, offset, kept));
        if (kinds != null) {
            kinds.addBytes(bytes, offset, kept, times);
        }
    }

    private void widenAndHash(long value) {
        narrowBounds.widen(value, value);
        distinct.add(ValueHash.of(value));
    }
}
