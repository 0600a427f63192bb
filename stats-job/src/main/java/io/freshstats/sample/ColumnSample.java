package io.freshstats.sample;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType;
import io.freshstats.model.ColumnValue;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/** Turns the sample of one column into figures that agree with each other and with the table's rows. */
final class ColumnSample {
    /** With values in fewer groups than this, recurrence cannot be judged. */
    private static final int FEWEST_GROUPS = 5;

    private final long rows;
    private final FooterStatistics footers;
    private final SampleDesign design;
    private final Read read;
    private final long readNulls;
    private final long readValues;

    /**
     * What was read of the column.
     *
     * @param allRows with the blocks that were taken with certainty, from which nothing is scaled
     * @param all the figures of those rows
     * @param groupValues how many values each group held
     * @param byteShares each group's share of the table's bytes
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Read(
            long rows,
            ColumnFigures figures,
            long allRows,
            ColumnFigures all,
            TupleSketch values,
            double[] groupValues,
            double[] byteShares) {}

    ColumnSample(long rows, FooterStatistics footers, SampleDesign design, Read read) {
        this.rows = rows;
        this.footers = footers;
        this.design = design;
        this.read = read;
        readNulls = read.figures().nulls().orElseThrow();
        readValues = read.rows() - readNulls;
    }

    /** How many values the footers count, if the sample met too few of the blocks that hold them. */
    OptionalLong missedValues() {
        OptionalLong values = footers.values(rows);
        double wanted = Math.min(FEWEST_GROUPS, design.groups() / 2.0);
        return values.orElse(0) > readValues && NdvEstimator.effectiveGroups(read.groupValues()) < wanted
                ? values
                : OptionalLong.empty();
    }

    /** @param floor the NDV that a part of the table is known to have */
    ColumnFigures figures(long floor) {
        ColumnFigures seen = readValues == 0 ? read.all() : read.figures();
        long values = values(floor);
        ColumnFigures.Builder figures = ColumnFigures.builder(seen.name(), seen.type())
                .nulls(rows - values)
                .unparsed(scale(read.figures().unparsed().orElse(0), readNulls, rows - values));
        if (seen.type().kind() == ColumnType.Kind.BOOLEAN) {
            long trues = scale(seen.trues().orElseThrow(), readValues == 0 ? allValues() : readValues, values);
            return figures.trues(trues).falses(values - trues).build();
        }
        read.all().maxLength().ifPresent(figures::maxLength);
        seen.avgLength().ifPresent(figures::avgLength);
        Interval ndv = ndv(values).map(value -> Math.max(value, (double) Math.max(floor, Math.min(1, values))));
        long likely = Math.min(values, Math.round(ndv.likely()));
        long low = Math.min(likely, Math.round(ndv.low()));
        // Where the number of values is itself an estimate, the truth may lie above it.
        long high = Math.min(footers.values(rows).orElse(Long.MAX_VALUE), Math.round(ndv.high()));
        return figures.ndv(likely).ndvRange(low, Math.max(likely, high)).build();
    }

    private long values(long floor) {
        if (footers.values(rows).isPresent()) {
            return Math.min(footers.values(rows).getAsLong(), rows - Math.min(rows, readNulls));
        }
        long scaled = rows - footers.nulls(rows, (double) readNulls / Math.max(1, read.rows()));
        return Math.min(rows, Math.max(scaled, Math.max(floor, allValues())));
    }

    private long allValues() {
        return read.allRows() - read.all().nulls().orElseThrow();
    }

    private Interval ndv(long values) {
        if (readValues == 0) {
            // By the rule of three, up to this many rows may hold values though no group met one.
            double certain = read.values().count(marks -> (marks & Occurrences.CERTAIN) != 0);
            return new Interval(0, Math.sqrt((double) values), Math.max((double) values, 3.0 * rows / design.groups()))
                    .map(ndv -> Math.max(ndv, certain));
        }
        boolean counted = footers.values(rows).isPresent();
        double[] coverage = counted
                ? Arrays.stream(read.groupValues())
                        .map(held -> held / Math.max(values, readValues))
                        .toArray()
                : read.byteShares();
        return withinWidth(widenedForMissedBlocks(NdvEstimator.estimate(read.values(), design, coverage)));
    }

    /**
     * Raises the upper end for unread blocks that may be like those taken with certainty: the next densest, with as
     * many distinct values per byte, or else those between an end of the table and the nearest pair.
     */
    private Interval widenedForMissedBlocks(Interval ndv) {
        double share = footers.dense().share(footers.dense().certaintyUnits(design));
        double high = share > 0
                ? read.values().count(marks -> (marks & Occurrences.CERTAIN) != 0) / share
                : read.values().count(marks -> marks == Occurrences.CERTAIN) * design.zone() / 2;
        return new Interval(ndv.low(), ndv.likely(), Math.max(ndv.high(), high));
    }

    private Interval withinWidth(Interval ndv) {
        OptionalDouble width = footers.width(rows);
        OptionalDouble readWidth = readWidth();
        if (readWidth.isEmpty()) {
            return ndv;
        }
        if (width.orElse(0) >= readWidth.getAsDouble()) {
            return ndv.map(value -> Math.min(value, width.getAsDouble()));
        }
        // The sample's own range is no limit, but the table's is seldom wider by more than a zone at each end.
        double likelyWidth = readWidth.getAsDouble() * (1 + 2.0 / design.groups());
        return new Interval(
                Math.min(ndv.low(), readWidth.getAsDouble()), Math.min(ndv.likely(), likelyWidth), ndv.high());
    }

    /** How many values of the type fit between the least and the greatest that were read. */
    private OptionalDouble readWidth() {
        ColumnFigures seen = read.all();
        Optional<ColumnValue> min = seen.minValue();
        Optional<ColumnValue> max = seen.maxValue();
        if (!FooterStatistics.isDiscrete(seen.type()) || min.isEmpty() || max.isEmpty()) {
            return OptionalDouble.empty();
        }
        return OptionalDouble.of(
                unscaled(max.get()).subtract(unscaled(min.get())).doubleValue() + 1);
    }

    /** A bound as a whole number: a date's days, or a number without its decimal point. */
    private BigDecimal unscaled(ColumnValue bound) {
        if (bound instanceof ColumnValue.OfDecimal decimal) {
            return decimal.value().movePointRight(read.figures().type().scale());
        }
        return BigDecimal.valueOf(
                bound instanceof ColumnValue.OfDate date
                        ? date.value().toEpochDay()
                        : ((ColumnValue.OfLong) bound).value());
    }

    private static long scale(long part, long whole, long total) {
        return whole == 0 ? 0 : Math.min(total, Math.round((double) part / whole * total));
    }
}
