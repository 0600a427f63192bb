package io.freshstats.model;

import java.time.DateTimeException;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;

/**
 * One column's statistics, in no engine's form. An unknown figure is absent.
 *
 * <p>Bounds leave out NaN, and may be infinite. {@link #min()} and {@link #max()} are their {@link ColumnValue#text()},
 * for showing and storing. To compare or convert them, use {@link #minValue()} and {@link #maxValue()}.
 *
 * @param ndv distinct values, NULL not among them; absent for a BOOLEAN
 * @param ndvRange where the true NDV lies, about 19 times in 20
 * @param avgLength in bytes, over the values that are not NULL
 * @param unparsed how many of the nulls are values that could not be read as the column's type; absent if none
 */
public record ColumnFigures(
        String name,
        ColumnType type,
        OptionalLong ndv,
        Optional<Range> ndvRange,
        OptionalLong nulls,
        Optional<String> min,
        Optional<String> max,
        OptionalLong maxLength,
        OptionalDouble avgLength,
        OptionalLong trues,
        OptionalLong falses,
        OptionalLong unparsed) {

    public record Range(long low, long high) {}

    /** Absent if there is no minimum, or if another program stored one that is no value of the type. */
    public Optional<ColumnValue> minValue() {
        return min.flatMap(this::parse);
    }

    /** Absent in the same cases as {@link #minValue()}. */
    public Optional<ColumnValue> maxValue() {
        return max.flatMap(this::parse);
    }

    private Optional<ColumnValue> parse(String bound) {
        try {
            return Optional.of(ColumnValue.parse(type, bound));
        } catch (IllegalArgumentException | DateTimeException notOfTheType) {
            return Optional.empty();
        }
    }

    public static Builder builder(String name, ColumnType type) {
        return new Builder(name, type);
    }

    /** Starts with every figure unknown. */
    public static final class Builder {
        private final String name;
        private final ColumnType type;
        private OptionalLong ndv = OptionalLong.empty();
        private Optional<Range> ndvRange = Optional.empty();
        private OptionalLong nulls = OptionalLong.empty();
        private Optional<String> min = Optional.empty();
        private Optional<String> max = Optional.empty();
        private OptionalLong maxLength = OptionalLong.empty();
        private OptionalDouble avgLength = OptionalDouble.empty();
        private OptionalLong trues = OptionalLong.empty();
        private OptionalLong falses = OptionalLong.empty();
        private OptionalLong unparsed = OptionalLong.empty();

        private Builder(String name, ColumnType type) {
            this.name = name;
            this.type = type;
        }

        public Builder ndv(long value) {
            ndv = OptionalLong.of(value);
            return this;
        }

        public Builder ndvRange(long low, long high) {
            ndvRange = Optional.of(new Range(low, high));
            return this;
        }

        public Builder nulls(long value) {
            nulls = OptionalLong.of(value);
            return this;
        }

        public Builder min(String value) {
            min = Optional.of(value);
            return this;
        }

        public Builder max(String value) {
            max = Optional.of(value);
            return this;
        }

        public Builder minValue(ColumnValue value) {
            return min(value.text());
        }

        public Builder maxValue(ColumnValue value) {
            return max(value.text());
        }

        public Builder maxLength(long value) {
            maxLength = OptionalLong.of(value);
            return this;
        }

        public Builder avgLength(double value) {
            avgLength = OptionalDouble.of(value);
            return this;
        }

        public Builder trues(long value) {
            trues = OptionalLong.of(value);
            return this;
        }

        public Builder falses(long value) {
            falses = OptionalLong.of(value);
            return this;
        }

        public Builder unparsed(long value) {
            unparsed = value == 0 ? OptionalLong.empty() : OptionalLong.of(value);
            return this;
        }

        public ColumnFigures build() {
            return new ColumnFigures(
                    name, type, ndv, ndvRange, nulls, min, max, maxLength, avgLength, trues, falses, unparsed);
        }
    }
}
