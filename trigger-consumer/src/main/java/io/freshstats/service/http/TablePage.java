package io.freshstats.service.http;

import static io.freshstats.model.Text.number;
import static io.freshstats.service.http.Html.figure;
import static io.freshstats.service.http.Html.tile;
import static j2html.TagCreator.a;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.p;

import io.freshstats.model.ColumnFigures;
import io.freshstats.model.Figures;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.service.http.Html.Tone;
import io.freshstats.store.History;
import j2html.tags.DomContent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;

/** One table's published figures, and how they have moved. */
final class TablePage {
    private static final int MAX_POINTS = 200;

    private record Publication(Instant time, Figures figures) {}

    private final TableName table;
    private final List<Publication> oldestFirst;

    TablePage(TableName table, History history) {
        this.table = table;
        this.oldestFirst = history.list(table, MAX_POINTS).stream()
                .sorted(Comparator.comparing(History.Entry::id))
                .flatMap(entry -> entry.figures().map(figures -> new Publication(entry.time(), figures)).stream())
                .toList();
    }

    /** @param chosen the column whose NDV is drawn, in place of the one with the most distinct values */
    DomContent content(Optional<String> chosen) {
        if (oldestFirst.isEmpty()) {
            return each(
                    h1(table.toString()),
                    Html.card(
                            "Statistics",
                            p("freshstats has published no totals for this table.")
                                    .withClass("remark")));
        }
        Publication last = oldestFirst.get(oldestFirst.size() - 1);
        Figures figures = last.figures();
        String drawn = chosen.flatMap(figures::column)
                .or(() -> figures.columns().stream()
                        .max(Comparator.comparingLong(column -> column.ndv().orElse(-1))))
                .map(ColumnFigures::name)
                .orElse("");
        return each(
                h1(table.toString()),
                div(
                                tile("rows", number(figures.rows()), Tone.PLAIN),
                                tile("files", number(figures.files()), Tone.PLAIN),
                                tile("size", Text.bytes(figures.bytes()), Tone.PLAIN),
                                tile("method", figures.method().toString(), Tone.PLAIN),
                                tile("published", Html.age(last.time()), Tone.PLAIN))
                        .withClass("tiles"),
                div(
                                chart("Rows", then -> OptionalLong.of(then.rows())),
                                chart(
                                        drawn.isEmpty() ? "NDV" : "NDV of " + drawn,
                                        then -> then.column(drawn)
                                                .map(ColumnFigures::ndv)
                                                .orElse(OptionalLong.empty())))
                        .withClass("charts"),
                columns(figures.columns()));
    }

    private DomContent chart(String title, Function<Figures, OptionalLong> figure) {
        return Chart.of(
                title,
                oldestFirst.stream()
                        .flatMap(then -> figure.apply(then.figures()).stream()
                                .mapToObj(value -> new Chart.Point(then.time(), value)))
                        .toList());
    }

    private static DomContent columns(List<ColumnFigures> columns) {
        return Html.listing(
                "Columns",
                "No column is analysed.",
                columns,
                List.of(
                        Html.prose(
                                "Column",
                                column -> a(column.name())
                                        .withHref("?column=" + Api.segment(column.name()))
                                        .withTitle("Draw its NDV")),
                        Html.word("Type", column -> column.type().toString()),
                        figure("NDV", column -> number(column.ndv())),
                        figure("Nulls", column -> number(column.nulls())),
                        figure("Min", column -> column.min().orElse("")),
                        figure("Max", column -> column.max().orElse("")),
                        figure("Avg length", column -> number(column.avgLength())),
                        figure("Max length", column -> number(column.maxLength())),
                        figure("Trues", column -> number(column.trues()))));
    }
}
