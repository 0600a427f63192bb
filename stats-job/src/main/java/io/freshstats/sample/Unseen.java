package io.freshstats.sample;

/**
 * How many distinct values a sample missed. Those seen in one group only tell: each stands for fewer missed values the
 * more often such values recur in the rest of the table, be it anywhere or nearby. docs/sampling.md has the model.
 */
final class Unseen {
    /** A slope within this many standard errors is believed by half or less. */
    private static final double NOISE = 1.5;

    private final Frequencies frequencies;
    private final Design design;
    private final double clump;
    private final double groups;
    private final double coverage;
    /** The size of the rest of the table, in samples. */
    private final double rest;

    private final double singles;

    /**
     * @param clump see {@link Frequencies#clump}
     * @param groups how many groups of equal size the sample is worth, for this column
     * @param coverage the share of the column's values that the sample read
     */
    private Unseen(Frequencies frequencies, Design design, double clump, double groups, double coverage) {
        this.frequencies = frequencies;
        this.design = design;
        this.clump = clump;
        this.groups = groups;
        this.coverage = coverage;
        rest = 1 / coverage - 1;
        singles = frequencies.in(1);
    }

    /** The range is what the model leaves open. It does not include the luck of the draw. */
    static Interval estimate(Frequencies frequencies, Design design, double clump, double groups, double coverage) {
        return coverage >= 1 || frequencies.in(1) <= 0
                ? Interval.NONE
                : new Unseen(frequencies, design, clump, groups, coverage).estimate();
    }

    private Interval estimate() {
        // Where most values repeat, a chance lack of doubles must not make a few singles look like unique keys.
        double doubles = frequencies.in(2) + (1 - singles / frequencies.seen()) / 2;
        double rate = finite(1) * 2 * doubles / singles;
        Interval anywhere = anywhere(rate);
        double nearby = nearbyCells(rate);
        double low = combine(anywhere.low(), 1 / (1 + nearby));
        double likely = combine(anywhere.likely(), discoveries(nearby, 0, 1));
        // Where runs are long, the pairs of neighbours may by chance have met the end of none.
        double neighbours = design.cellsRead() / 4.0;
        double runs = runs(0.5 / neighbours);
        double high = Math.min(anywhere.high(), runs(3 / neighbours));
        return new Interval(Math.min(low, runs), Math.min(likely, runs), high);
    }

    /** The missed values if recurrence took no heed of distance. */
    private Interval anywhere(double rate) {
        double next = ratio(2);
        double nextNoise = ratioNoise(2);
        double slope = (next - rate) * square(next - rate) / (square(next - rate) + square(NOISE * nextNoise));

        // If the ratios rise at first and then level off, unique values are mixed with a pool of recurring ones.
        double levelling = 2 * next - ratio(3) - rate - 2 * Math.hypot(2 * nextNoise, ratioNoise(3));
        double poolRate = rate + Math.max(0, Math.min(levelling, slope));
        double likely = mixture(rate, poolRate, rate + slope - poolRate);

        // Of all mixtures of rates with this mean and variance, these two miss the fewest values and the most.
        double doubt = 2 * Math.min(NOISE * nextNoise, Math.min(rate, 1 / rest));
        double even = mixture(rate, rate, Math.min(0, slope - doubt));
        double extreme = mixture(rate, rate + Math.max(0, slope), 0);
        return new Interval(Math.min(even, likely), likely, Math.max(extreme, likely));
    }

    /** The missed values if the singles are unique values and values of a pool, which recur at this mean rate in all. */
    private double mixture(double rate, double poolRate, double poolSlope) {
        double pool = poolRate > rate ? rate / poolRate : 1;
        // A frequent value fills up few groups, which steepens the ratios. This is the beta-binomial's correction.
        double slope = poolSlope > 0 ? poolSlope * groups / (groups + poolRate + 2 * poolSlope) : poolSlope;
        double rateInRest = poolRate * (1 - Math.max(0, slope) / groups);
        return singles * ((1 - pool) * rest + pool * discoveries(rateInRest, slope, rest));
    }

    /**
     * The new values for each single in this much more data, where the ratios of successive frequencies lie on a line.
     * That is Katz's family: a slope below zero is binomial, zero is Poisson, and above it come skew and power laws.
     */
    private static double discoveries(double rate, double slope, double length) {
        double time = slope == 0 ? length : Math.log1p(Math.max(-1, slope * length)) / slope;
        return rate == slope ? time : -Math.expm1((slope - rate) * time) / (rate - slope);
    }

    private double ratio(int count) {
        return finite(count) * (count + 1) * frequencies.in(count + 1) / (frequencies.in(count) + 1);
    }

    /** Values that recur in a clump are one piece of evidence. Clumps vary in size, which halves their worth. */
    private double ratioNoise(int count) {
        double above = frequencies.in(count + 1) / (2 * clump - 1) + 1;
        double below = frequencies.in(count) / (2 * clump - 1) + 1;
        return finite(count) * (count + 1) * above / below * Math.sqrt(1 / above + 1 / below);
    }

    /** A value that is in some groups has that many fewer left to recur in. */
    private double finite(int count) {
        return groups / Math.max(1, groups - count);
    }

    /**
     * In how many other cells of its stretch a single recurs, beyond chance. Two groups never share a stretch, so the
     * frequencies are blind to this; they see ever more of the recurrence as the distance nears a stretch.
     */
    private double nearbyCells(double rate) {
        double stretch = design.stretch();
        double cells = 0;
        double lastDistance = 0.5;
        double lastExcess = 0;
        for (int rung = 0; rung <= Design.RUNGS; rung++) {
            double distance = design.distance(rung);
            double excess =
                    rung == Design.RUNGS ? 0 : frequencies.overlap(1, rung).recurrence() - rate / (2 * groups);
            double mean = rung == 0 ? excess : (excess + lastExcess) / 2;
            cells += 2 * mean * (distance - lastDistance) * (1 - (distance + lastDistance) / (2 * stretch));
            lastDistance = distance;
            lastExcess = excess;
        }
        return Math.max(0, cells);
    }

    /** Adds recurrence nearby, which alone would leave this many values for each occurrence, to recurrence anywhere. */
    private double combine(double missed, double valuesPerOccurrence) {
        double missedNearby = frequencies.overlap(1).occurrences() * valuesPerOccurrence / coverage - singles;
        return missedNearby <= 0 ? 0 : 1 / (1 / missed + Math.max(0, 1 / missedNearby - 1 / (singles * rest)));
    }

    /** A limit: each rare value starts a run of neighbouring cells at least once, and in sorted data exactly once. */
    private double runs(double leastShare) {
        double share = Math.max(leastShare, 1 - frequencies.overlap(2, 0).recurrence());
        double starts = frequencies.overlap(2).occurrences() * Math.min(1, share);
        return Math.max(0, starts / coverage - singles - frequencies.in(2));
    }

    private static double square(double value) {
        return value * value;
    }
}
