package io.freshstats.service.http;

import io.freshstats.analysis.ProfileRequest;
import io.freshstats.analysis.TableProfiler;
import io.freshstats.model.FreshstatsException;
import io.freshstats.model.TableName;
import io.freshstats.model.Text;
import io.freshstats.sample.Sample;
import io.freshstats.scan.Progress;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The route that profiles a table, as {@code profile --table} does. */
public final class ProfileApi {
    private static final int AT_ONCE = 2;
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Set<String> PARAMETERS =
            Set.of("partition", "columns", "sample", "seed", "distributions", "group");

    private final TableProfiler profiler;

    /** Profiles share the scanning threads with refreshes, which must not starve. */
    private final Semaphore running = new Semaphore(AT_ONCE, true);

    public ProfileApi(TableProfiler profiler) {
        this.profiler = profiler;
    }

    void addTo(RoutesConfig routes) {
        routes.get("/api/v1/tables/{table}/profile", this::profile);
    }

    private void profile(Context context) throws InterruptedException {
        String site = Objects.requireNonNullElse(context.header("Sec-Fetch-Site"), "none");
        if (context.header("Origin") != null || !Set.of("none", "same-origin").contains(site)) {
            throw new HttpResponseException(
                    HttpStatus.FORBIDDEN.getCode(),
                    "Web pages may not start a profile. Send the request from a program, such as curl.");
        }
        TableName table = TableName.parse(context.pathParam("table"));
        ProfileRequest request = request(context);
        if (running.getQueueLength() >= HttpServer.MAX_THREADS / 10
                || !running.tryAcquire(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
            throw new HttpResponseException(
                    HttpStatus.TOO_MANY_REQUESTS.getCode(),
                    AT_ONCE + " profiles are running. Ask again when one has ended.");
        }
        try {
            context.json(profiler.profile(table, context.queryParams("partition"), request, Progress.NONE)
                    .toJson(table.toString()));
        } finally {
            running.release();
        }
    }

    private static ProfileRequest request(Context context) {
        for (String name : context.queryParamMap().keySet()) {
            if (!PARAMETERS.contains(name)) {
                throw FreshstatsException.usage("A profile has no parameter '%s'.%s"
                        .formatted(Text.excerpt(name), Text.suggestion(name, PARAMETERS)));
            }
        }
        String distributions = Objects.requireNonNullElse(context.queryParam("distributions"), "false")
                .toLowerCase(Locale.ROOT);
        if (!Set.of("", "true", "false").contains(distributions)) {
            throw FreshstatsException.usage("distributions takes true or false");
        }
        return new ProfileRequest(
                Optional.of(context.queryParams("columns"))
                        .filter(lists -> !lists.isEmpty())
                        .map(Text::items),
                Optional.ofNullable(context.queryParam("sample"))
                        .map(percent -> sample(percent, context.queryParam("seed"))),
                !distributions.equals("false"),
                context.queryParams("group").stream()
                        .map(group -> Text.items(List.of(group)))
                        .toList());
    }

    private static Sample sample(String percent, @Nullable String seed) {
        try {
            return new Sample(Double.parseDouble(percent), seed == null ? Sample.DEFAULT_SEED : Long.parseLong(seed));
        } catch (IllegalArgumentException e) {
            throw new FreshstatsException(
                    FreshstatsException.Kind.USAGE,
                    "sample takes a percentage above 0 and up to 100, and seed a whole number",
                    e);
        }
    }
}
