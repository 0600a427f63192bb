package io.freshstats.sample;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class DesignTest {
    @Property(tries = 300, seed = "1")
    void readsTheShareAskedForAndLeavesNoLongGap(
            @ForAll @IntRange(min = 1, max = 3000) int cells,
            @ForAll @DoubleRange(max = 100) double percent,
            @ForAll long seed) {
        Design design = new Design(cells, percent, seed);
        int[] read = read(design, cells);

        assertThat(read)
                .hasSize((int) Math.min(cells, Math.max(Design.MIN_CELLS, Math.ceil(cells * percent / 100))))
                .isEqualTo(read(new Design(cells, percent, seed), cells));
        for (int i = 0; i < read.length; i++) {
            long marks = design.marks(read[i]);
            assertThat(Marks.firstGroup(marks)).isLessThan(design.groups());
            assertThat(Marks.regions(marks)).isEqualTo(1 << (read[i] * Design.REGIONS / cells));
            assertThat(Marks.isKnown(marks)).isFalse();
            assertThat(read[i] - (i == 0 ? 0 : read[i - 1])).isLessThanOrEqualTo((int) (2 * design.stretch()) + 1);
        }
    }

    @Test
    void everyCellIsAsLikelyAsTheNext() {
        int[] hits = new int[200];
        for (int seed = 0; seed < 10_000; seed++) {
            Arrays.stream(read(new Design(hits.length, 10, seed), hits.length)).forEach(cell -> hits[cell]++);
        }

        assertThat(Arrays.stream(hits)).allSatisfy(count -> assertThat(count).isBetween(850, 1150));
    }

    private static int[] read(Design design, int cells) {
        return IntStream.range(0, cells)
                .filter(cell -> design.marks(cell) != Design.UNREAD)
                .toArray();
    }
}
