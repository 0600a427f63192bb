package io.freshstats.cli;

import io.freshstats.model.Text;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A configuration key, and how its value is read. A raw value is a String or, from YAML, also a List or Map of raw
 * values. A parser refuses one by throwing an IllegalArgumentException that says what it takes.
 *
 * @param perTable whether an entry of {@code tables} may set it
 */
record Setting<T>(String key, Function<Object, T> parser, Optional<T> fallback, boolean perTable) {
    private static final Pattern TIME = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *([a-z]*)");

    private static final Pattern SECURITY_KEY = Pattern.compile(
            "(?i)token|password|secret|credential|kerberos|keytab|principal|sasl|ssl|security|authenticat|access\\.key");

    /** Whether a key, ours or a library's, is about security. Taking an empty one as not set could turn that off. */
    static boolean isAboutSecurity(String key) {
        return SECURITY_KEY.matcher(key).find();
    }

    static <T> Setting<T> of(String key, Function<Object, T> parser) {
        return new Setting<>(key, parser, Optional.empty(), false);
    }

    static Setting<String> text(String key) {
        return of(key, Setting::scalar);
    }

    /** A YAML list, or text with commas. */
    static Setting<List<String>> list(String key) {
        return of(
                key,
                raw -> raw instanceof List<?> items
                        ? items.stream().map(Setting::scalar).toList()
                        : Text.items(List.of(scalar(raw))));
    }

    /** A YAML mapping, or lines of {@code KEY=VALUE}. Values may be secrets, and never appear in a message. */
    static Setting<Map<String, String>> properties(String key) {
        return of(key, raw -> {
                    Map<String, String> properties = new LinkedHashMap<>();
                    if (raw instanceof Map<?, ?> entries) {
                        entries.forEach((name, value) -> properties.put(scalar(name), scalar(value)));
                    } else {
                        scalar(raw).lines().filter(line -> !line.isBlank()).forEach(line -> {
                            String[] pair = line.split("=", 2);
                            require(pair.length == 2, "a mapping, or lines of KEY=VALUE");
                            properties.put(pair[0].strip(), pair[1]);
                        });
                    }
                    return Map.copyOf(properties);
                })
                .orElse(Map.of());
    }

    static Setting<Boolean> flag(String key) {
        return text(key).map(text -> {
            require(text.matches("(?i)true|false"), "true or false");
            return Boolean.valueOf(text);
        });
    }

    static Setting<Integer> integer(String key, int min, int max) {
        return text(key).map(text -> {
            require(
                    text.matches("\\d{1,10}") && Long.parseLong(text) >= min && Long.parseLong(text) <= max,
                    "a whole number from " + min + " to " + max);
            return Integer.valueOf(text);
        });
    }

    static Setting<Double> percent(String key) {
        return text(key).map(Setting::parsePercent);
    }

    static double parsePercent(String text) {
        String number = text.replaceAll(" *%$", "");
        require(number.matches("100(\\.0*)?|\\d{1,2}(\\.\\d+)?|\\.\\d+"), "a percentage from 0 to 100");
        return Double.parseDouble(number);
    }

    static Setting<Long> bytes(String key) {
        return text(key).map(text -> Text.parseBytes(text).orElseThrow(() -> takes("a size such as 512MiB or 100GiB")));
    }

    static Setting<Duration> duration(String key) {
        Map<String, Long> units =
                Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "min", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
        return text(key).map(text -> {
            Matcher time = TIME.matcher(text.equals("0") ? "0s" : text.toLowerCase(Locale.ROOT));
            require(time.matches() && units.containsKey(time.group(2)), "a time such as 500ms, 30s, 5m, 2h or 7d");
            double millis = Double.parseDouble(time.group(1)) * units.getOrDefault(time.group(2), 0L);
            require(millis <= 36_500 * 86_400e3, "a time of at most 36500d");
            return Duration.ofMillis((long) millis);
        });
    }

    /** The constant with this name, in any letter case and with hyphens for underscores. */
    static <E extends Enum<E>> E constant(Class<E> type, String text) {
        Function<E, String> spelling =
                constant -> constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
        List<String> spellings =
                Arrays.stream(type.getEnumConstants()).map(spelling).toList();
        int index = spellings.indexOf(text.toLowerCase(Locale.ROOT));
        require(index >= 0, "one of " + String.join(", ", spellings));
        return type.getEnumConstants()[index];
    }

    static String scalar(Object raw) {
        require(raw instanceof String, "a single value");
        return (String) raw;
    }

    static void require(boolean holds, String expected) {
        if (!holds) {
            throw takes(expected);
        }
    }

    private static IllegalArgumentException takes(String expected) {
        return new IllegalArgumentException("it takes " + expected);
    }

    /** Call this before {@link #orElse}. */
    <U> Setting<U> map(Function<T, U> conversion) {
        return new Setting<>(key, parser.andThen(conversion), Optional.empty(), perTable);
    }

    Setting<T> orElse(T value) {
        return new Setting<>(key, parser, Optional.of(value), perTable);
    }

    Setting<T> forTables() {
        return new Setting<>(key, parser, fallback, true);
    }

    /** Such as {@code FRESHSTATS_MAX_BACKFILL_BYTES}. */
    String variable() {
        return "FRESHSTATS_" + key.replaceAll("([a-z0-9])([A-Z])", "$1_$2").toUpperCase(Locale.ROOT);
    }
}
