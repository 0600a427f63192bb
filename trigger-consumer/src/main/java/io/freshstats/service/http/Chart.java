package io.freshstats.service.http;

import static j2html.TagCreator.each;
import static j2html.TagCreator.p;
import static j2html.TagCreator.tag;

import io.freshstats.model.Text;
import j2html.tags.DomContent;
import java.text.NumberFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** One figure over time, as SVG. Its axis starts at zero. */
final class Chart {
    private static final int WIDTH = 540;
    private static final int HEIGHT = 210;
    private static final int LEFT = 52;
    private static final int RIGHT = WIDTH - 12;
    private static final int TOP = 12;
    private static final int BOTTOM = HEIGHT - 28;
    private static final int GRID_LINES = 4;
    private static final int MAX_DOTS = 40;

    record Point(Instant time, long value) {}

    private final List<Point> points;
    private final Duration span;
    private final long step;

    private Chart(List<Point> points) {
        this.points = points;
        this.span = Duration.between(
                points.get(0).time(), points.get(points.size() - 1).time());
        long least = Math.max(
                1, (points.stream().mapToLong(Point::value).max().orElseThrow() + GRID_LINES - 1) / GRID_LINES);
        long magnitude = (long) Math.pow(10, Math.floor(Math.log10((double) least)));
        this.step = (least + magnitude - 1) / magnitude * magnitude;
    }

    /** @param points oldest first */
    static DomContent of(String title, List<Point> points) {
        return Html.card(
                title,
                points.isEmpty() ? p("Nothing is published yet.").withClass("remark") : new Chart(points).draw(title));
    }

    private DomContent draw(String title) {
        NumberFormat compact = NumberFormat.getCompactNumberInstance(Locale.US, NumberFormat.Style.SHORT);
        compact.setMaximumFractionDigits(1);
        List<DomContent> parts = new ArrayList<>();
        LongStream.rangeClosed(0, GRID_LINES).map(line -> line * step).forEach(value -> {
            parts.add(path("grid", "M%s,%s H%s".formatted(LEFT, y(value), RIGHT)));
            parts.add(label(compact.format(value), LEFT - 8, y(value) + 4, "end"));
        });
        Point first = points.get(0);
        Point last = points.get(points.size() - 1);
        String line = points.stream()
                .map(point -> x(point) + "," + y(point.value()))
                .collect(Collectors.joining(" L", "M", ""));
        parts.add(path("area", "%s V%s H%s Z".formatted(line, BOTTOM, x(first))));
        parts.add(path("line", line));
        DateTimeFormatter clock = DateTimeFormatter.ofPattern(
                        span.toHours() < 1 ? "d MMM HH:mm:ss 'UTC'" : "d MMM HH:mm 'UTC'", Locale.US)
                .withZone(ZoneOffset.UTC);
        for (Point point : points.size() <= MAX_DOTS ? points : List.of(last)) {
            parts.add(tag("circle")
                    .attr("cx", x(point))
                    .attr("cy", y(point.value()))
                    .attr("r", 3)
                    .with(tag("title").withText(Text.number(point.value()) + " on " + clock.format(point.time()))));
        }
        if (!span.isZero()) {
            parts.add(label(clock.format(first.time()), LEFT, HEIGHT - 6, "start"));
        }
        parts.add(label(clock.format(last.time()), RIGHT, HEIGHT - 6, "end"));
        return tag("svg")
                .attr("viewBox", "0 0 " + WIDTH + " " + HEIGHT)
                .attr("role", "img")
                .attr(
                        "aria-label",
                        "%s, from %s to %s".formatted(title, Text.number(first.value()), Text.number(last.value())))
                .with(each(parts.stream()));
    }

    private long x(Point point) {
        double share = span.isZero()
                ? 1
                : (double) Duration.between(points.get(0).time(), point.time()).toMillis() / span.toMillis();
        return LEFT + Math.round(share * (RIGHT - LEFT));
    }

    private long y(long value) {
        return BOTTOM - Math.round((double) value / step / GRID_LINES * (BOTTOM - TOP));
    }

    private static DomContent path(String style, String course) {
        return tag("path").attr("class", style).attr("d", course);
    }

    private static DomContent label(String text, long x, long y, String anchor) {
        return tag("text").attr("x", x).attr("y", y).attr("text-anchor", anchor).withText(text);
    }
}
