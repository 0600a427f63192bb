package io.freshstats.sample;

import java.util.SplittableRandom;

/**
 * Which of a row of cells a sample reads. The row is cut into equal stretches, and each gives a pair of cells: one at
 * random, and one a set distance after it, which shows how far values recur in their neighbourhood. Every cell is as
 * likely to be read as the next.
 *
 * <p>The pairs are dealt in turn to the groups, so that each group is an even sample of its own. Across the groups, the
 * row is cut into regions.
 */
final class Design {
    static final int GROUPS = 26;
    static final int REGIONS = 10;
    static final int MIN_CELLS = 8;
    /** How many distances there are between the cells of a pair. Rung 0 is a distance of one. */
    static final int RUNGS = 4;

    static final long UNREAD = 0;

    private final long[] marks;
    private final int wanted;
    private final int pairs;

    Design(int cells, double percent, long seed) {
        marks = new long[cells];
        wanted = Math.min(cells, Math.max(MIN_CELLS, (int) Math.ceil(cells * percent / 100)));
        pairs = (wanted + 1) / 2;
        SplittableRandom random = new SplittableRandom(seed);
        // Every stretch has the same chance of each distance, or some cells would be read more often than others.
        int turn = random.nextInt(Math.max(1, groups()));
        int[] firsts = new int[pairs];
        for (int pair = 0; pair < pairs; pair++) {
            firsts[pair] = random.nextInt(stretchStart(pair), stretchStart(pair + 1));
            mark(firsts[pair], (pair + turn) % groups(), false);
        }
        for (int pair = 0; pair < wanted - pairs; pair++) {
            int group = Marks.firstGroup(marks[firsts[pair]]);
            int second = (firsts[pair] + distance(rung(group))) % cells;
            while (marks[second] != UNREAD) {
                second = (second + 1) % cells;
            }
            mark(second, group, true);
        }
    }

    private void mark(int cell, int group, boolean second) {
        marks[cell] = Marks.ofCell(group, second, (int) ((long) cell * REGIONS / marks.length));
    }

    /** The {@link Marks} of the cell's values, or {@link #UNREAD}. */
    long marks(int cell) {
        return marks[cell];
    }

    int cellsRead() {
        return wanted;
    }

    int groups() {
        return Math.min(GROUPS, pairs);
    }

    /** The cells in a stretch. */
    double stretch() {
        return (double) marks.length / pairs;
    }

    /** Every other group pairs neighbours, and the rest take the longer distances in turn. */
    static int rung(int group) {
        return group % 2 == 0 ? 0 : 1 + group / 2 % (RUNGS - 1);
    }

    /** The distances grow by an even factor, from one cell towards a stretch. */
    int distance(int rung) {
        return (int) Math.round(Math.pow(stretch(), (double) rung / RUNGS));
    }

    private int stretchStart(int pair) {
        return (int) ((long) pair * marks.length / pairs);
    }
}
