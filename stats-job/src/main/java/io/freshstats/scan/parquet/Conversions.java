package io.freshstats.scan.parquet;

import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnType.Kind;
import io.freshstats.scan.TypedValues;
import io.freshstats.scan.parquet.FileColumn.Annotation;
import io.freshstats.summary.ColumnAccumulator;
import java.util.Optional;
import org.apache.parquet.format.Type;

/** How a table's type reads each type of a file. */
final class Conversions {
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long SECONDS_PER_DAY = 86_400;
    private static final long NANOS_PER_SECOND = 1_000_000_000;
    private static final long NANOS_PER_DAY = SECONDS_PER_DAY * NANOS_PER_SECOND;
    /** Times within this many days of 1970 fit in 64 bits as nanoseconds, and are added in a batch. */
    private static final long DAYS_IN_A_LONG = Long.MAX_VALUE / NANOS_PER_DAY;

    private Conversions() {}

    /** Absent if the types are incompatible. */
    static Optional<Conversion> between(FileColumn from, ColumnType to) {
        ColumnType stored = typeFor(from, to);
        return TypedValues.canRead(to, stored) ? Optional.of(find(from, stored, to)) : Optional.empty();
    }

    /** An integer column takes any whole number that is stored as an integer, whatever its annotation. */
    private static ColumnType typeFor(FileColumn column, ColumnType wanted) {
        ColumnType own = column.type();
        return wanted.isInteger() && own.isScalar() && column.isInteger() && column.scale() == 0
                ? ColumnType.of(column.physical() == Type.INT32 ? Kind.INT : Kind.BIGINT)
                : own;
    }

    private static Conversion find(FileColumn column, ColumnType from, ColumnType to) {
        return switch (to.kind()) {
            // Booleans are counted as bits, and never reach a batch.
            case BOOLEAN -> (batch, accumulator) -> {};
            case TINYINT, SMALLINT, INT, BIGINT -> integers(column, to.largestInteger());
            case FLOAT, DOUBLE -> floating(column, from, to);
            case DECIMAL -> unsigned32(column, new DecimalConversion(column, to));
            case DATE -> Conversions::addLongs;
            case TIMESTAMP -> timestamps(column);
            default -> Conversions::addBytes;
        };
    }

    private static Conversion integers(FileColumn column, long max) {
        boolean unsigned = column.annotation() == Annotation.UNSIGNED;
        if (!unsigned && max >= (column.physical() == Type.INT32 ? Integer.MAX_VALUE : Long.MAX_VALUE)) {
            return Conversions::addLongs;
        }
        long min = unsigned ? 0 : -max - 1;
        return unsigned32(column, (batch, accumulator) -> {
            int kept = 0;
            for (int i = 0; i < batch.count; i++) {
                long value = batch.numbers[i];
                if (value < min || value > max) {
                    batch.reject(i);
                } else {
                    batch.numbers[kept++] = value;
                }
            }
            accumulator.addLongs(batch.numbers, 0, kept);
        });
    }

    /** Undoes the sign extension, if the column has unsigned 32-bit integers. */
    private static Conversion unsigned32(FileColumn column, Conversion next) {
        if (column.annotation() != Annotation.UNSIGNED || column.physical() != Type.INT32) {
            return next;
        }
        return (batch, accumulator) -> {
            for (int i = 0; i < batch.count; i++) {
                batch.numbers[i] &= 0xFFFF_FFFFL;
            }
            next.add(batch, accumulator);
        };
    }

    private static Conversion floating(FileColumn column, ColumnType from, ColumnType to) {
        boolean narrow = to.kind() == Kind.FLOAT;
        if (from.isInteger()) {
            return unsigned32(column, (batch, accumulator) -> {
                for (int i = 0; i < batch.count; i++) {
                    accumulator.addDouble(narrow ? (double) (float) batch.numbers[i] : (double) batch.numbers[i]);
                }
            });
        }
        if (from.kind() == Kind.FLOAT) {
            return column.isNumber() ? Conversions::addFloats : Conversions::addHalfFloats;
        }
        return Conversions::addDoubles;
    }

    private static Conversion timestamps(FileColumn column) {
        if (column.physical() == Type.INT96) {
            return Conversions::addInt96Timestamps;
        }
        long unitsPerSecond = switch (column.annotation()) {
            case MILLIS -> 1_000;
            case MICROS -> 1_000_000;
            default -> NANOS_PER_SECOND;
        };
        return (batch, accumulator) -> accumulator.addTimestamps(batch.numbers, batch.count, unitsPerSecond);
    }

    private static void addLongs(Batch batch, ColumnAccumulator accumulator) {
        accumulator.addLongs(batch.numbers, 0, batch.count);
    }

    private static void addDoubles(Batch batch, ColumnAccumulator accumulator) {
        for (int i = 0; i < batch.count; i++) {
            accumulator.addDouble(Double.longBitsToDouble(batch.numbers[i]));
        }
    }

    private static void addFloats(Batch batch, ColumnAccumulator accumulator) {
        for (int i = 0; i < batch.count; i++) {
            accumulator.addDouble(Float.intBitsToFloat((int) batch.numbers[i]));
        }
    }

    private static void addHalfFloats(Batch batch, ColumnAccumulator accumulator) {
        for (int i = 0; i < batch.count; i++) {
            int bits = Bytes.intAt(batch.bytes, batch.starts[i]);
            int exponent = (bits >> 10) & 0x1F;
            int fraction = bits & 0x3FF;
            double size = switch (exponent) {
                case 0 -> Math.scalb((double) fraction, -24);
                case 0x1F -> fraction == 0 ? Double.POSITIVE_INFINITY : Double.NaN;
                default -> Math.scalb((double) (fraction | 0x400), exponent - 25);
            };
            accumulator.addDouble((bits & 0x8000) == 0 ? size : -size);
        }
    }

    /** Nanoseconds of the day, then the Julian day. As in Impala, no time zone is applied. */
    private static void addInt96Timestamps(Batch batch, ColumnAccumulator accumulator) {
        int kept = 0;
        for (int i = 0; i < batch.count; i++) {
            long nanos = Bytes.longAt(batch.bytes, batch.starts[i]);
            long day = Bytes.intAt(batch.bytes, batch.starts[i] + Long.BYTES) - JULIAN_DAY_OF_1970;
            if (Math.abs(day) < DAYS_IN_A_LONG && nanos >= 0 && nanos < NANOS_PER_DAY) {
                batch.numbers[kept++] = day * NANOS_PER_DAY + nanos;
            } else {
                long seconds = Math.floorDiv(nanos, NANOS_PER_SECOND);
                accumulator.addTimestamp(day * SECONDS_PER_DAY + seconds, (int) (nanos - seconds * NANOS_PER_SECOND));
            }
        }
        accumulator.addTimestamps(batch.numbers, kept, NANOS_PER_SECOND);
    }

    private static void addBytes(Batch batch, ColumnAccumulator accumulator) {
        if (batch.counted) {
            for (int i = 0; i < batch.count; i++) {
                accumulator.addBytes(batch.bytes, batch.starts[i], batch.lengths[i], batch.times[i]);
            }
        } else {
            accumulator.addSlices(batch.bytes, batch.starts, batch.lengths, batch.count);
        }
    }
}
