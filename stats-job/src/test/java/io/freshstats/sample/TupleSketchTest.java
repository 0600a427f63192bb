package io.freshstats.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class TupleSketchTest {
    private static final int MANY_COLUMNS = 1000;

    @Property(tries = 25, seed = "1")
    void keepsEveryMarkOfTheValuesBelowItsThresholdInAnyOrder(
            @ForAll @IntRange(min = 1, max = 60_000) int distinct, @ForAll long seed) {
        Random random = new Random(seed);
        long[] values = random.longs(distinct).toArray();
        values[0] = 0;
        Map<Long, Long> expected = new HashMap<>();
        List<Map.Entry<Long, TupleSketch>> blocks = new ArrayList<>();
        for (int mark = 0; mark < 8; mark++) {
            long[] hashes = random.ints(1 + random.nextInt(distinct), 0, distinct)
                    .mapToLong(index -> values[index])
                    .toArray();
            TupleSketch block = new TupleSketch(MANY_COLUMNS);
            block.add(hashes, hashes.length);
            blocks.add(Map.entry(1L << mark, block));
            for (long hash : hashes) {
                expected.merge(hash, 1L << mark, (one, other) -> one | other);
            }
        }

        TupleSketch merged = merge(blocks);
        Collections.shuffle(blocks, random);

        int halvings = Math.getExponent(merged.scale());
        assertThat(marks(merged))
                .isEqualTo(marks(merge(blocks)))
                .isEqualTo(expected.entrySet().stream()
                        .filter(value -> Long.numberOfLeadingZeros(value.getKey()) >= halvings)
                        .map(Map.Entry::getValue)
                        .sorted()
                        .toList())
                .hasSizeLessThan(1 << 13);
        assertThat(marks(merged).size() * merged.scale()).isCloseTo(expected.size(), withinPercentage(8));
    }

    private static TupleSketch merge(List<Map.Entry<Long, TupleSketch>> blocks) {
        TupleSketch merged = new TupleSketch(MANY_COLUMNS);
        blocks.forEach(block -> merged.addAll(block.getValue(), block.getKey()));
        return merged;
    }

    private static List<Long> marks(TupleSketch sketch) {
        List<Long> marks = new ArrayList<>();
        sketch.forEach((hash, held) -> marks.add(held));
        Collections.sort(marks);
        return marks;
    }
}
