package io.freshstats.scan;

import io.freshstats.model.Column;
import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnType.Kind;
import io.freshstats.storage.Split;
import io.freshstats.summary.ColumnAccumulator;
import java.math.BigDecimal;
import java.util.Optional;

/** Adds a file's numbers to a column of the same or a wider type. One that does not fit is a NULL that is reported. */
public final class TypedValues {
    private final ColumnType type;
    private final ColumnAccumulator accumulator;
    /** Whole numbers from {@code min} to {@code max} are added as they are. */
    private final long min;

    private final long max;

    private TypedValues(ColumnType type, ColumnAccumulator accumulator) {
        this.type = type;
        this.accumulator = accumulator;
        max = type.isInteger() ? type.largestInteger() : type.kind() == Kind.DATE ? Integer.MAX_VALUE : -1;
        min = max < 0 ? 1 : -max - 1;
    }

    /** Fails the column, and gives nothing, if it cannot be read from the file's type. */
    public static Optional<TypedValues> of(Column column, ColumnType inFile, Split split, ColumnAccumulator to) {
        if (canRead(column.type(), inFile)) {
            return Optional.of(new TypedValues(column.type(), to));
        }
        to.fail(incompatible(column, "it", inFile, split));
        return Optional.empty();
    }

    /** Why a column fails, in the same words for every format. */
    public static String incompatible(Column column, String nameInFile, ColumnType inFile, Split split) {
        return "Column %s is %s, but %s holds %s as %s. Correct the column's type, or rewrite the file."
                .formatted(
                        column.name(),
                        column.type(),
                        split.location(),
                        nameInFile,
                        inFile.isScalar() ? inFile : "a nested or unknown type");
    }

    public static boolean canRead(ColumnType table, ColumnType file) {
        return switch (table.kind()) {
            case TINYINT, SMALLINT, INT -> file.isInteger() && file.kind() != Kind.BIGINT;
            case BIGINT -> file.isInteger();
            case FLOAT -> file.isInteger() || file.kind() == Kind.FLOAT;
            case DOUBLE -> file.isInteger() || file.isFloating();
            case DECIMAL -> file.isInteger() || file.kind() == Kind.DECIMAL;
            case STRING, VARCHAR, CHAR, BINARY -> file.hasLengths();
            case BOOLEAN, DATE, TIMESTAMP -> file.kind() == table.kind();
            case OTHER -> false;
        };
    }

    public ColumnAccumulator accumulator() {
        return accumulator;
    }

    /** An integer, or a date as days. */
    public void addWhole(long value) {
        if (value >= min && value <= max) {
            accumulator.addLong(value);
        } else if (type.isFloating()) {
            accumulator.addDouble(type.kind() == Kind.FLOAT ? (double) (float) value : (double) value);
        } else if (type.kind() == Kind.DECIMAL) {
            addDecimal(value, 0);
        } else {
            accumulator.addUnparsed();
        }
    }

    public void addDecimal(long unscaled, int scale) {
        if (!Decimals.add(unscaled, scale, type, accumulator)) {
            accumulator.addUnparsed();
        }
    }

    public void addDecimal(BigDecimal value) {
        if (!Decimals.add(value, type, accumulator)) {
            accumulator.addUnparsed();
        }
    }

    /** Many integers, dates, or decimals of one scale. */
    public void addAll(long[] values, int count, int scale) {
        boolean decimal = type.kind() == Kind.DECIMAL;
        long high = decimal && scale == type.scale() ? Decimals.largest(type) : max;
        long low = decimal && high > 0 ? -high : min;
        boolean fit = true;
        for (int i = 0; i < count; i++) {
            fit &= values[i] >= low && values[i] <= high;
        }
        if (fit) {
            accumulator.addLongs(values, 0, count);
            return;
        }
        for (int i = 0; i < count; i++) {
            if (decimal) {
                addDecimal(values[i], scale);
            } else {
                addWhole(values[i]);
            }
        }
    }

    public void addTimestamp(long units, long unitsPerSecond) {
        accumulator.addTimestamp(Math.floorDiv(units, unitsPerSecond), (int)
                (Math.floorMod(units, unitsPerSecond) * (1_000_000_000 / unitsPerSecond)));
    }
}
