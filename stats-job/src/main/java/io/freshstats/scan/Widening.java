package io.freshstats.scan;

import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnType.Kind;

/** Finds a column's type where no table declares one. */
public final class Widening {
    private Widening() {}

    /** A type that holds the values of both. Where there is none it is STRING, which text formats can always give. */
    public static ColumnType common(ColumnType known, ColumnType other) {
        if (known.equals(other) || !other.isScalar()) {
            return known;
        }
        if (!known.isScalar()) {
            return other;
        }
        if (known.isInteger() && other.kind() == Kind.DECIMAL) {
            return common(
                    ColumnType.decimal(Long.toString(known.largestInteger()).length(), 0), other);
        }
        if (known.kind() == Kind.DECIMAL && other.isInteger()) {
            return common(/* known= */ other, /* other= */ known);
        }
        if (known.kind() == Kind.DECIMAL && other.kind() == Kind.DECIMAL) {
            int scale = Math.max(known.scale(), other.scale());
            int digits = Math.max(known.length() - known.scale(), other.length() - other.scale());
            return ColumnType.decimal(Math.min(38, digits + scale), scale);
        }
        if (known.isInteger() && other.isInteger()) {
            return known.kind().compareTo(other.kind()) > 0 ? known : other;
        }
        boolean numbers = (known.isInteger() || known.isFloating()) && (other.isInteger() || other.isFloating());
        return ColumnType.of(numbers ? Kind.DOUBLE : Kind.STRING);
    }
}
