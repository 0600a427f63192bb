package io.freshstats.hive.publish;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.ColumnType.Kind;
import io.freshstats.model.ColumnValue;
import io.freshstats.model.Figures;
import io.freshstats.table.Counts;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Spark's statistics, which are parameters. Each method that takes parameters and returns nothing changes them. */
final class SparkForm {
    static final String PREFIX = "spark.sql.statistics.";

    private static final String ROWS = PREFIX + "numRows";

    /** Spark cannot load a table or partition that has any of its keys without this one. */
    private static final String BYTES = PREFIX + "totalSize";

    static final String COLUMNS = PREFIX + "colStats.";
    private static final Pattern COLUMN_KEY = Pattern.compile(Pattern.quote(COLUMNS)
            + "(.+)\\.(version|distinctCount|min|max|nullCount|avgLen|maxLen|histogram(?:\\.[\\w.]+)?)");
    private static final DateTimeFormatter TIMESTAMP =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    /** The metastore's limit on a parameter's name. */
    static final int MAX_KEY_LENGTH = 256;

    private SparkForm() {}

    static boolean isCarried(Map<String, String> parameters) {
        return parameters.keySet().stream().anyMatch(key -> key.startsWith(PREFIX));
    }

    /** Whether the counts are absent, or a column that the published totals give Spark. */
    static boolean isIncomplete(Map<String, String> parameters, Optional<Figures> published) {
        Map<String, String> wanted = new HashMap<>();
        published.ifPresent(totals -> put(wanted, totals, Set.of(), Set.of(), false));
        return Counts.count(parameters, ROWS).isEmpty()
                || !columnsWith(parameters, key -> true).containsAll(columnsWith(wanted, key -> true));
    }

    static boolean hasSameCounts(Map<String, String> some, Map<String, String> others) {
        return Stream.of(ROWS, BYTES).allMatch(key -> Objects.equals(some.get(key), others.get(key)));
    }

    static boolean hasColumns(Map<String, String> parameters) {
        return parameters.keySet().stream().anyMatch(key -> key.startsWith(COLUMNS));
    }

    static void putCounts(Map<String, String> parameters, long rows, long bytes, boolean gapsOnly) {
        if (!gapsOnly
                || StatisticsMerger.isGap(Counts.count(parameters, ROWS), bytes)
                || Counts.count(parameters, BYTES).isEmpty()) {
            parameters.put(ROWS, Long.toString(rows));
            parameters.put(BYTES, Long.toString(bytes));
        }
    }

    /**
     * @param ours as in {@link StatisticsMerger#columns}
     * @param partitionKeys those that have no figures here. Spark expects no rows beyond the bounds from its own ANALYZE,
     *     so these go when the rows change.
     */
    static void put(
            Map<String, String> parameters,
            Figures totals,
            Set<String> ours,
            Set<String> partitionKeys,
            boolean gapsOnly) {
        OptionalLong before = Counts.count(parameters, ROWS);
        putCounts(parameters, totals.rows(), totals.bytes(), gapsOnly);
        long rows = Counts.count(parameters, ROWS).orElseThrow();
        Set<String> contradicting = columnsWith(
                parameters,
                key -> key.group(2).endsWith("Count")
                        && Counts.count(parameters, key.group()).orElse(0) > rows);
        Set<String> fresh = totals.columns().stream()
                .map(column -> Statistics.key(column.name()))
                .collect(Collectors.toSet());
        remove(
                parameters,
                column -> contradicting.contains(column)
                        || (partitionKeys.contains(column) && before.orElse(-1) != rows)
                        || (!gapsOnly && (ours.contains(column) || fresh.contains(column))));
        Set<String> kept = columnsWith(parameters, key -> true);
        totals.columns().stream()
                .filter(column -> !kept.contains(Statistics.key(column.name())))
                .flatMap(column -> Validity.checked(column, rows).stream())
                .forEach(column -> parameters.putAll(render(column)));
    }

    static void remove(Map<String, String> parameters, Predicate<String> columns) {
        parameters.keySet().removeIf(key -> column(key).filter(columns).isPresent());
    }

    /** The lower-case name of the column that a parameter is about. */
    static Optional<String> column(String parameter) {
        Matcher key = COLUMN_KEY.matcher(parameter);
        return key.matches() ? Optional.of(Statistics.key(key.group(1))) : Optional.empty();
    }

    private static Set<String> columnsWith(Map<String, String> parameters, Predicate<Matcher> wanted) {
        return parameters.keySet().stream()
                .map(COLUMN_KEY::matcher)
                .filter(key -> key.matches() && wanted.test(key))
                .map(key -> Statistics.key(key.group(1)))
                .collect(Collectors.toSet());
    }

    /** Spark takes a column without bounds to match no filter and no join, so such a column gets no keys at all. */
    private static Map<String, String> render(ColumnFigures column) {
        String prefix = COLUMNS + column.name() + ".";
        Map<String, String> keys = new HashMap<>();
        boolean isBoolean = column.type().kind() == Kind.BOOLEAN;
        if (Validity.lacksBounds(column)
                || (isBoolean && column.trues().isEmpty())
                || (prefix + "distinctCount").length() > MAX_KEY_LENGTH) {
            return keys;
        }
        keys.put(prefix + "version", "2");
        column.nulls().ifPresent(nulls -> keys.put(prefix + "nullCount", Long.toString(nulls)));
        column.ndv().ifPresent(ndv -> keys.put(prefix + "distinctCount", Long.toString(ndv)));
        column.minValue().ifPresent(min -> keys.put(prefix + "min", bound(min)));
        column.maxValue().ifPresent(max -> keys.put(prefix + "max", bound(max)));
        column.avgLength().ifPresent(length -> keys.put(prefix + "avgLen", Long.toString((long) Math.ceil(length))));
        column.maxLength().ifPresent(length -> keys.put(prefix + "maxLen", Long.toString(length)));
        if (isBoolean) {
            boolean trues = column.trues().orElse(0) > 0;
            boolean falses = column.falses().orElse(0) > 0;
            keys.put(prefix + "distinctCount", Integer.toString((trues ? 1 : 0) + (falses ? 1 : 0)));
            if (trues || falses) {
                keys.put(prefix + "min", Boolean.toString(!falses));
                keys.put(prefix + "max", Boolean.toString(trues));
            }
        }
        return keys;
    }

    private static String bound(ColumnValue bound) {
        return bound instanceof ColumnValue.OfTimestamp time ? TIMESTAMP.format(time.value()) : bound.text();
    }
}
