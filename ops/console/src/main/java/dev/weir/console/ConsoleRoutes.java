package dev.weir.console;

import dev.weir.console.api.ConsoleApi;
import dev.weir.console.http.ConsoleResponse;
import dev.weir.console.http.ConsoleRoute;
import dev.weir.console.http.ConsoleUser;
import dev.weir.console.metrics.MetricsScrape;
import dev.weir.lag.LagScope;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.json.LagJson;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each path answers. */
record ConsoleRoutes(ConsoleSource subject, ConsoleApi api) {
    private static final Set<String> LAG_PARAMETERS = Set.of("group", "topic");

    @Nullable
    ConsoleRoute find(String path) {
        return switch (path) {
            case "/" -> WebFiles.page();
            case "/health" -> ConsoleRoute.health(() -> ConsoleResponse.text(200, "OK"));
            case "/ready" -> ConsoleRoute.health(this::ready);
            case "/api/lag" ->
                new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> lag(request.query(), request.viewer()));
            case "/metrics" -> new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> metrics(request.viewer()));
            default -> path.startsWith("/api/") ? api.find(path) : WebFiles.asset(path);
        };
    }

    private ConsoleResponse ready() {
        return subject.whyNotReady()
                .map(reason -> ConsoleResponse.text(503, reason))
                .orElse(ConsoleResponse.text(200, "OK"));
    }

    private ConsoleResponse lag(Map<String, List<String>> query, ConsoleUser viewer) {
        for (Map.Entry<String, List<String>> parameter : query.entrySet()) {
            if (!LAG_PARAMETERS.contains(parameter.getKey())
                    || parameter.getValue().size() > 1) {
                String problem = "Cannot use '" + parameter.getKey() + "': give at most one 'group' and one 'topic'";
                return ConsoleResponse.json(400, LagJson.ofError(problem));
            }
        }
        LagScope scope = new LagScope(onlyValue(query.get("group")), onlyValue(query.get("topic")));
        try {
            return ConsoleResponse.json(
                    200,
                    LagJson.inPieces(viewer.visiblePartOf().apply(subject.lag()).only(scope)));
        } catch (LagUnavailableException failure) {
            return ConsoleResponse.json(503, LagJson.ofError(String.valueOf(failure.getMessage())));
        }
    }

    private static @Nullable String onlyValue(@Nullable List<String> values) {
        return values == null ? null : values.get(0);
    }

    private ConsoleResponse metrics(ConsoleUser viewer) {
        MetricsScrape scrape = new MetricsScrape();
        scrape.addLag(() -> viewer.visiblePartOf().apply(subject.shareOf(subject.lag())), subject.hasPartitionSeries());
        if (viewer.seesNode()) {
            subject.collectors().forEach(scrape::add);
        }
        return new ConsoleResponse(200, MetricsScrape.CONTENT_TYPE, scrape);
    }
}
