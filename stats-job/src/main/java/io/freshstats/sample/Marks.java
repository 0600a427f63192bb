package io.freshstats.sample;

/**
 * The 64 bits that a {@link TupleSketch} keeps with a value, to say where it was found. From the lowest: two for each
 * group of the {@link Design}, one for each region, and two for values that were not found by chance.
 */
final class Marks {
    /** In a block that was read on purpose, beside the sample. */
    static final long CERTAIN = 1L << 62;
    /** Among the bounds that the footers name. */
    static final long NAMED = 1L << 63;

    private static final int CELL_BITS = 2 * Design.GROUPS;
    private static final long FIRST_CELLS = 0x5555_5555_5555_5555L >>> (Long.SIZE - CELL_BITS);

    private Marks() {}

    /** Of the values in one cell of the sample: the first of its pair, or the second. */
    static long ofCell(int group, boolean second, int region) {
        return 1L << (2 * group + (second ? 1 : 0)) | 1L << (CELL_BITS + region);
    }

    /** Such a value counts once, and says nothing about those that were missed. */
    static boolean isKnown(long marks) {
        return (marks & (CERTAIN | NAMED)) != 0;
    }

    /** One bit for each group that holds the value. */
    static long groups(long marks) {
        return (marks | marks >>> 1) & FIRST_CELLS;
    }

    static int firstGroup(long marks) {
        return Long.numberOfTrailingZeros(marks) / 2;
    }

    static boolean isInBothCells(long marks, int group) {
        return (marks >>> (2 * group) & 3) == 3;
    }

    /** Bit 0 for the first region, and so on. */
    static int regions(long marks) {
        return (int) (marks >>> CELL_BITS) & ((1 << Design.REGIONS) - 1);
    }
}
