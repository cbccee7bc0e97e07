package dev.weir.console;

import dev.weir.console.api.ConsoleApi;
import dev.weir.console.http.ConsoleRoute;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.metrics.MetricsScrape;
import dev.weir.http.HttpReply;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.json.LagJson;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each path answers. */
record ConsoleRoutes(ConsoleSource source, ConsoleApi api) {
    private static final Set<String> LAG_PARAMETERS = Set.of("group", "topic");

    Map<String, ConsoleRoute> byPath() {
        Map<String, ConsoleRoute> routes = new HashMap<>(api.routes());
        routes.putAll(WebFiles.routes());
        routes.put("/health", ConsoleRoute.health(() -> HttpReply.line(200, "OK")));
        routes.put("/ready", ConsoleRoute.health(this::ready));
        routes.put(
                "/api/lag",
                new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> lag(request.query(), request.caller())));
        routes.put("/metrics", new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> metrics(request.caller())));
        return routes;
    }

    private HttpReply ready() {
        return source.whyNotReady()
                .or(source::whyNotCaughtUp)
                .map(reason -> HttpReply.line(503, reason))
                .orElse(HttpReply.line(200, "OK"));
    }

    private HttpReply lag(Map<String, List<String>> query, ConsoleUser caller) {
        for (Map.Entry<String, List<String>> parameter : query.entrySet()) {
            if (!LAG_PARAMETERS.contains(parameter.getKey())
                    || parameter.getValue().size() > 1) {
                String problem = "Cannot use '" + parameter.getKey() + "': give at most one 'group' and one 'topic'";
                return HttpReply.json(400, LagJson.ofError(problem));
            }
        }
        LagScope scope = new LagScope(onlyValue(query.get("group")), onlyValue(query.get("topic")));
        try {
            return HttpReply.json(
                    200,
                    LagJson.inPieces(caller.visiblePartOf().apply(source.lag()).only(scope)));
        } catch (LagUnavailableException failure) {
            return HttpReply.json(503, LagJson.ofError(String.valueOf(failure.getMessage())));
        }
    }

    private static @Nullable String onlyValue(@Nullable List<String> values) {
        return values == null ? null : values.get(0);
    }

    private HttpReply metrics(ConsoleUser caller) {
        MetricsScrape scrape = new MetricsScrape();
        scrape.addLag(() -> caller.visiblePartOf().apply(source.shareOf(source.lag())), source.hasPartitionSeries());
        if (caller.seesNode()) {
            source.collectors().forEach(scrape::add);
            source.slices().forEach(scrape::defer);
        }
        return HttpReply.inPieces(200, MetricsScrape.CONTENT_TYPE, scrape);
    }
}
