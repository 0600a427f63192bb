package io.freshstats.catalog;

import io.freshstats.model.Figures;
import io.freshstats.summary.Summaries;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * A whole table's statistics, to be published.
 *
 * @param summaries those that the figures come from, for a target that publishes sketches; absent for a sample
 * @param partitionRows the rows of every partition, by name; it is empty if they are unknown
 */
public record TableFigures(Figures figures, Optional<Summaries> summaries, Supplier<Map<String, Long>> partitionRows) {}
