package io.freshstats.sample;

import java.util.function.DoubleUnaryOperator;

/** An estimate, and the range in which the truth should lie. */
record Interval(double low, double likely, double high) {
    static final Interval NONE = new Interval(0, 0, 0);

    Interval plus(Interval other) {
        return new Interval(low + other.low, likely + other.likely, high + other.high);
    }

    Interval map(DoubleUnaryOperator change) {
        return new Interval(change.applyAsDouble(low), change.applyAsDouble(likely), change.applyAsDouble(high));
    }
}
