package io.freshstats.service.http;

import static io.freshstats.model.Text.number;
import static io.freshstats.service.http.Html.ago;
import static io.freshstats.service.http.Html.badge;
import static io.freshstats.service.http.Html.field;
import static io.freshstats.service.http.Html.figure;
import static io.freshstats.service.http.Html.listing;
import static io.freshstats.service.http.Html.prose;
import static io.freshstats.service.http.Html.tile;
import static io.freshstats.service.http.Html.word;
import static j2html.TagCreator.a;
import static j2html.TagCreator.code;
import static j2html.TagCreator.div;
import static j2html.TagCreator.each;
import static j2html.TagCreator.h1;
import static j2html.TagCreator.p;
import static j2html.TagCreator.text;

import io.freshstats.catalog.Table;
import io.freshstats.model.Background;
import io.freshstats.model.ColumnFigures;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.Method;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.report.TableReading;
import io.freshstats.report.TableReport;
import io.freshstats.service.http.Html.Tone;
import io.freshstats.service.sweep.Sweeper;
import io.freshstats.status.Freshness;
import io.freshstats.status.Statuses;
import io.freshstats.status.TableStatus;
import io.freshstats.store.History;
import io.freshstats.store.Store;
import io.freshstats.store.queue.Job;
import io.freshstats.store.queue.JobLists;
import io.javalin.http.Context;
import j2html.tags.DomContent;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;

/** One table: its state, the figures that its catalog holds now, how they have moved, and its jobs. */
record TablePage(TableName name, Store store, Sweeper sweeper, JobCards jobCards, Context context) {
    private static final int MAX_POINTS = 200;
    private static final int ENTRIES_PER_PAGE = 10;

    /** Fails as NOT_FOUND for a table that does not exist. If the catalog fails otherwise, the rest is still shown. */
    DomContent content(Function<TableName, Table> catalog) {
        // The rest of the page is made while the catalog answers.
        Background<TableReading> fromCatalog = Background.start(() -> TableReading.read(name, catalog, store));
        List<History.Entry> history = new History(store).list(name, MAX_POINTS);
        List<Job> jobs = new JobLists(store).open(name);
        DomContent rowsChart = chart("Rows", history, History.Entry::rows);
        DomContent distributions = DistributionCards.of(store, name);
        DomContent past = each(new SweepCard(store, sweeper, context).of(name), history(history));
        TableStatus status;
        DomContent figures;
        try {
            TableReading reading = fromCatalog.join();
            status = reading.status();
            figures = figures(reading.report(), history, rowsChart, distributions);
        } catch (FreshstatsException e) {
            if (e.kind() == FreshstatsException.Kind.NOT_FOUND) {
                throw e;
            }
            status = new Statuses(store).find(name).orElseThrow(() -> e);
            figures =
                    Html.card("Statistics", Html.remark("They cannot be read now. " + FreshstatsException.describe(e)));
        }
        return each(
                h1(name.toString()),
                state(status),
                figures,
                jobCards.queue(jobs, status.state() == Freshness.HELD ? Set.of(name) : Set.of()),
                past);
    }

    private static DomContent state(TableStatus status) {
        Tone tone = Tone.of(status.state());
        return div(
                        badge(status.state().toString(), tone),
                        p(status.reason()),
                        each(status.remedy().stream()
                                .map(command -> p(
                                        text(
                                                status.state() == Freshness.FAILING
                                                        ? "When the cause is gone, run:"
                                                        : "To put it right, run:"),
                                        code(command)))))
                .withId("state")
                .withClasses("card", tone.style());
    }

    private DomContent figures(
            TableReport report, List<History.Entry> history, DomContent rowsChart, DomContent distributions) {
        if (report.rows().isEmpty() && report.columns().isEmpty()) {
            return Html.card("Statistics", Html.remark("The catalog holds no totals for this table."));
        }
        String drawn = Optional.ofNullable(context.queryParam("column"))
                .filter(chosen -> report.columns().stream()
                        .anyMatch(column -> column.name().equals(chosen)))
                .or(() -> report.columns().stream()
                        .max(Comparator.comparingLong(column -> column.ndv().orElse(-1)))
                        .map(ColumnFigures::name))
                .orElse("");
        return each(
                div(
                                tile("rows", orUnknown(number(report.rows())), Tone.PLAIN),
                                tile("files", orUnknown(number(report.files())), Tone.PLAIN),
                                tile(
                                        "size",
                                        report.bytes().isPresent()
                                                ? Text.bytes(report.bytes().getAsLong())
                                                : "unknown",
                                        Tone.PLAIN),
                                tile(
                                        "method",
                                        report.method().map(Method::toString).orElse("unknown"),
                                        Tone.PLAIN),
                                tile(
                                        "computed",
                                        report.computed().map(Html::age).orElse("unknown"),
                                        Tone.PLAIN))
                        .withClass("tiles"),
                div(
                                rowsChart,
                                chart(
                                        drawn.isEmpty() ? "NDV" : "NDV of " + drawn,
                                        history,
                                        entry -> entry.figures()
                                                .flatMap(then -> then.column(drawn))
                                                .map(ColumnFigures::ndv)
                                                .orElse(OptionalLong.empty())))
                        .withClass("charts"),
                columns(report),
                report.method().isPresent() ? distributions : text(""));
    }

    private static String orUnknown(String figure) {
        return figure.isEmpty() ? "unknown" : figure;
    }

    private static DomContent chart(
            String title, List<History.Entry> history, Function<History.Entry, OptionalLong> figure) {
        return Chart.of(
                title,
                history.stream()
                        .filter(entry -> entry.id() != History.BEFORE_FRESHSTATS)
                        .sorted(Comparator.comparingLong(History.Entry::id))
                        .flatMap(entry ->
                                figure.apply(entry).stream().mapToObj(value -> new Chart.Point(entry.time(), value)))
                        .toList());
    }

    private static DomContent columns(TableReport report) {
        boolean sampled = report.method().equals(Optional.of(Method.SAMPLED));
        return Html.card(
                "Columns",
                listing(
                        "No column has statistics.",
                        report.columns(),
                        List.of(
                                Html.name(
                                        "Column",
                                        column -> a(column.name())
                                                .withHref("?column=" + Api.segment(column.name()))
                                                .withTitle("Draw its NDV")),
                                word("Type", column -> column.type().toString()),
                                figure(
                                        "NDV",
                                        column -> number(column.ndv())
                                                + column.ndvRange()
                                                        .filter(unused -> sampled)
                                                        .map(range -> " (%s to %s)"
                                                                .formatted(number(range.low()), number(range.high())))
                                                        .orElse("")),
                                figure("Nulls", column -> number(column.nulls())),
                                figure("Min", column -> column.min().orElse("")),
                                figure("Max", column -> column.max().orElse("")),
                                figure("Avg length", column -> number(column.avgLength())),
                                figure("Max length", column -> number(column.maxLength())),
                                figure("Trues", column -> number(column.trues())))));
    }

    private DomContent history(List<History.Entry> entries) {
        Pager pager = Pager.of(context, "history", ENTRIES_PER_PAGE, entries.size());
        return pager.card(
                entries.size() < MAX_POINTS ? "History" : "The last " + MAX_POINTS + " publications",
                listing(
                        "freshstats has published nothing for this table.",
                        pager.slice(entries),
                        List.of(
                                word("Id", entry -> Long.toString(entry.id())),
                                field("When", entry -> ago(entry.time())),
                                prose("Trigger", entry -> text(entry.trigger())),
                                figure("Rows", entry -> number(entry.rows())),
                                figure("Partitions changed", entry -> number(entry.partitions())),
                                figure("Columns changed", entry -> number(entry.columns())))));
    }
}
