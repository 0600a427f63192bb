package io.freshstats.sample;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Sets apart the regions of a table in which values recur at clearly different rates, such as a burst of new keys or
 * the small tenants at its end. Estimated together, the fresh values would be taken to recur like the others.
 */
final class Strata {
    /** Twice the logarithm of the likelihood ratio that a split must reach. */
    private static final double LEAST_EVIDENCE = 10;
    /** With many values, even a difference that does not matter is significant. */
    private static final double LEAST_RATIO = 1.5;
    /** Neighbouring stretches share values by their nature. Between distant ones, a shared block is luck. */
    private static final int DISTANT = 3;

    private Strata() {}

    /** The regions' frequencies, summed within each stratum. */
    static List<Frequencies> of(List<Frequencies> regions) {
        List<Frequencies> strata = new ArrayList<>();
        split(
                regions.stream()
                        .sorted(Comparator.comparingDouble(region -> odds(region.in(1), region.in(2))))
                        .toList(),
                Frequencies.sum(regions).clump(DISTANT),
                strata);
        return strata;
    }

    private static void split(List<Frequencies> sorted, double clump, List<Frequencies> strata) {
        Frequencies all = Frequencies.sum(sorted);
        double best = LEAST_EVIDENCE;
        int cut = 0;
        double singles = 0;
        double doubles = 0;
        for (int at = 1; at < sorted.size(); at++) {
            singles += sorted.get(at - 1).in(1);
            doubles += sorted.get(at - 1).in(2);
            double otherSingles = all.in(1) - singles;
            double otherDoubles = all.in(2) - doubles;
            double gain = fit(singles, doubles) + fit(otherSingles, otherDoubles) - fit(all.in(1), all.in(2));
            if (2 * gain / clump > best && odds(otherSingles, otherDoubles) > LEAST_RATIO * odds(singles, doubles)) {
                best = 2 * gain / clump;
                cut = at;
            }
        }
        if (cut == 0) {
            strata.add(all);
        } else {
            split(sorted.subList(0, cut), clump, strata);
            split(sorted.subList(cut, sorted.size()), clump, strata);
        }
    }

    private static double odds(double singles, double doubles) {
        return (doubles + 1) / (singles + 1);
    }

    /** The logarithm of the likelihood that values are singles or doubles as they were found to be. */
    private static double fit(double singles, double doubles) {
        return timesLog(singles) + timesLog(doubles) - timesLog(singles + doubles);
    }

    private static double timesLog(double count) {
        return count > 0 ? count * Math.log(count) : 0;
    }
}
