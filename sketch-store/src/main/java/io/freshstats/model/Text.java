package io.freshstats.model;

import java.time.Duration;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Wording that messages share. */
public final class Text {
    private static final int EXCERPT_LENGTH = 200;
    private static final String[] BYTE_UNITS = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    private static final Pattern SIZE = Pattern.compile("(\\d{1,19}(?:\\.\\d{1,9})?) *(?:b|([kmgtp])(?:i?b)?)?");

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}&&[^\\t]]");

    private Text() {}

    /** Outside text made fit for a message: short, and on one line. */
    public static String excerpt(String text) {
        String cut = text.length() > EXCERPT_LENGTH ? text.substring(0, EXCERPT_LENGTH) + "..." : text;
        return oneLine(cut).replace('\t', '?');
    }

    /** The text with a question mark for each line end and control character, tabs aside. */
    public static String oneLine(String text) {
        return UNPRINTABLE.matcher(text).replaceAll("?");
    }

    /** The items in texts such as {@code a, b}. Empty ones are left out. */
    public static List<String> items(List<String> texts) {
        return texts.stream()
                .flatMap(text -> Arrays.stream(text.split(",", -1)))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .toList();
    }

    /** Such as "1 file" or "7,300 files". */
    public static String count(long count, String noun) {
        return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    /** Such as "7,300". */
    public static String number(long value) {
        return String.format(Locale.ROOT, "%,d", value);
    }

    /** Empty if it is unknown. */
    public static String number(OptionalLong value) {
        return value.isPresent() ? number(value.getAsLong()) : "";
    }

    /** Such as "7.5", and empty if it is unknown. */
    public static String number(OptionalDouble value) {
        return value.isPresent() ? String.format(Locale.ROOT, "%.1f", value.getAsDouble()) : "";
    }

    /** Such as "512 B" or "1.5 GiB". */
    public static String bytes(long bytes) {
        if (bytes < 1024) {
            return bytes + " B";
        }
        int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
        return String.format(Locale.ROOT, "%.1f %s", (double) bytes / (1L << (10 * power)), BYTE_UNITS[power - 1]);
    }

    /** Reads a size such as {@code 512}, {@code 64MB} or {@code 1.5 GiB}. Units are powers of 1,024, as in Hadoop. */
    public static OptionalLong parseBytes(String text) {
        Matcher size = SIZE.matcher(text.strip().toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return OptionalLong.empty();
        }
        int power = size.group(2) == null ? 0 : "kmgtp".indexOf(size.group(2)) + 1;
        return OptionalLong.of((long) (Double.parseDouble(size.group(1)) * (1L << (10 * power))));
    }

    /** Such as "45 s", "12 min", "3 h" or "9 days". */
    public static String duration(Duration duration) {
        if (duration.toMinutes() < 2) {
            return duration.toSeconds() + " s";
        }
        if (duration.toHours() < 2) {
            return duration.toMinutes() + " min";
        }
        return duration.toDays() < 2 ? duration.toHours() + " h" : duration.toDays() + " days";
    }

    /** " Did you mean 'x'?" for the known word nearest to a misspelt one, or "" if none is near. */
    public static String suggestion(String word, Collection<String> known) {
        String lower = excerpt(word).toLowerCase(Locale.ROOT);
        int reach = Math.min(lower.length() - 1, Math.max(2, lower.length() / 3));
        return known.stream()
                .filter(candidate -> distance(lower, candidate) <= reach)
                .min(Comparator.comparingInt(candidate -> distance(lower, candidate)))
                .map(candidate -> " Did you mean '" + candidate + "'?")
                .orElse("");
    }

    private static int distance(String word, String candidate) {
        String other = candidate.toLowerCase(Locale.ROOT);
        int[] row = new int[other.length() + 1];
        Arrays.setAll(row, j -> j);
        for (int i = 0; i < word.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < other.length(); j++) {
                int replace = diagonal + (word.charAt(i) == other.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, Math.min(row[j], diagonal) + 1);
            }
        }
        return row[other.length()];
    }
}
