package io.freshstats.hive.publish;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType.Kind;
import io.freshstats.model.ColumnValue;
import io.freshstats.model.ColumnValue.OfDate;
import io.freshstats.model.ColumnValue.OfDecimal;
import io.freshstats.model.ColumnValue.OfDouble;
import io.freshstats.model.ColumnValue.OfFloat;
import io.freshstats.model.ColumnValue.OfLong;
import io.freshstats.model.ColumnValue.OfTimestamp;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/** What Impala, Hive, Trino, Spark and the metastore's own database demand of a column's figures. */
final class Validity {
    /** The metastore's MySQL schema refuses a double from here up. Infinity and NaN fail the same test. */
    private static final double LARGEST_BOUND = 1e49;

    private Validity() {}

    /**
     * The figures as every reader can take them beside this row count, or nothing if they cannot be made so. Bounds
     * come as a pair or not at all, since Hive reads a missing one as 0.
     */
    static Optional<ColumnFigures> checked(ColumnFigures figures, long rows) {
        if (!isUsable(figures) || exceeds(figures, rows)) {
            return Optional.empty();
        }
        long values = rows - figures.nulls().orElse(0);
        boolean bounded = hasSoundBounds(figures);
        boolean counted = figures.trues().isPresent() && figures.falses().isPresent();
        return Optional.of(new ColumnFigures(
                figures.name(),
                figures.type(),
                figures.ndv().stream().map(ndv -> Math.min(ndv, values)).findAny(),
                figures.ndvRange(),
                figures.nulls(),
                figures.min().filter(bound -> bounded),
                figures.max().filter(bound -> bounded),
                figures.maxLength(),
                figures.avgLength(),
                counted ? figures.trues() : OptionalLong.empty(),
                counted ? figures.falses() : OptionalLong.empty(),
                figures.unparsed()));
    }

    /** Whether figures that are already stored cannot be true of this many rows. */
    static boolean contradicts(ColumnFigures stored, long rows) {
        long ndv = stored.ndv().orElse(-1);
        return exceeds(stored, rows)
                || ndv > rows
                || (ndv == 0 && stored.nulls().orElse(rows) < rows);
    }

    /** Whether stored figures are as good as missing. */
    static boolean isCorrupt(ColumnFigures stored, long rows) {
        return !isUsable(stored)
                || contradicts(stored, rows)
                || (stored.min().isPresent() && stored.max().isPresent() && !hasSoundBounds(stored));
    }

    /** Whether Trino would fail a query on these figures beside this row count. */
    static boolean exceeds(ColumnFigures figures, long rows) {
        return Stream.of(figures.nulls(), figures.trues(), figures.falses()).anyMatch(count -> count.orElse(0) > rows);
    }

    /** Whether the column has values of a type with bounds, and yet no bounds. */
    static boolean lacksBounds(ColumnFigures figures) {
        return !figures.type().hasLengths()
                && figures.type().kind() != Kind.BOOLEAN
                && figures.ndv().orElse(0) > 0
                && figures.min().isEmpty();
    }

    static boolean isUsable(ColumnFigures figures) {
        Kind kind = figures.type().kind();
        double length = figures.avgLength().orElse(0);
        return kind != Kind.OTHER
                && (kind == Kind.BOOLEAN || kind == Kind.BINARY ? figures.nulls() : figures.ndv()).isPresent()
                && Stream.of(figures.ndv(), figures.nulls(), figures.trues(), figures.falses(), figures.maxLength())
                        .allMatch(count -> count.orElse(0) >= 0)
                && Double.isFinite(length)
                && length >= 0;
    }

    private static boolean hasSoundBounds(ColumnFigures figures) {
        Optional<ColumnValue> min = figures.minValue();
        Optional<ColumnValue> max = figures.maxValue();
        return min.isPresent() && max.isPresent() && areSound(min.get(), max.get());
    }

    private static boolean areSound(ColumnValue min, ColumnValue max) {
        if (min instanceof OfLong low && max instanceof OfLong high) {
            return low.value() <= high.value();
        }
        if (min instanceof OfFloat low && max instanceof OfFloat high) {
            return areSound(low.value(), high.value());
        }
        if (min instanceof OfDouble low && max instanceof OfDouble high) {
            return areSound(low.value(), high.value());
        }
        if (min instanceof OfDecimal low && max instanceof OfDecimal high) {
            return low.value().compareTo(high.value()) <= 0;
        }
        if (min instanceof OfDate low && max instanceof OfDate high) {
            return !low.value().isAfter(high.value());
        }
        return min instanceof OfTimestamp low
                && max instanceof OfTimestamp high
                && !low.value().isAfter(high.value());
    }

    private static boolean areSound(double min, double max) {
        return -LARGEST_BOUND < min && min <= max && max < LARGEST_BOUND;
    }
}
