package dev.weir.console;

import dev.weir.console.api.Api;
import dev.weir.console.http.Response;
import dev.weir.console.http.Route;
import dev.weir.console.http.Viewer;
import dev.weir.console.metrics.Scrape;
import dev.weir.lag.LagUnavailableException;
import dev.weir.lag.Scope;
import dev.weir.lag.json.LagJson;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What each path answers. */
record Routes(Subject subject, Api api) {
    private static final Set<String> LAG_PARAMETERS = Set.of("group", "topic");

    @Nullable
    Route find(String path) {
        return switch (path) {
            case "/" -> WebFiles.page();
            case "/health" -> Route.health(() -> Response.text(200, "OK"));
            case "/ready" -> Route.health(this::ready);
            case "/api/lag" -> new Route(Route.Kind.FIGURES, request -> lag(request.query(), request.viewer()));
            case "/metrics" -> new Route(Route.Kind.FIGURES, request -> metrics(request.viewer()));
            default -> path.startsWith("/api/") ? api.find(path) : WebFiles.asset(path);
        };
    }

    private Response ready() {
        return subject.whyNotReady().map(reason -> Response.text(503, reason)).orElse(Response.text(200, "OK"));
    }

    private Response lag(Map<String, List<String>> query, Viewer viewer) {
        for (Map.Entry<String, List<String>> parameter : query.entrySet()) {
            if (!LAG_PARAMETERS.contains(parameter.getKey())
                    || parameter.getValue().size() > 1) {
                String problem = "Cannot use '" + parameter.getKey() + "': give at most one 'group' and one 'topic'";
                return Response.json(400, LagJson.ofError(problem));
            }
        }
        Scope scope = new Scope(onlyValue(query.get("group")), onlyValue(query.get("topic")));
        try {
            return Response.json(
                    200,
                    LagJson.inPieces(viewer.visiblePartOf().apply(subject.lag()).only(scope)));
        } catch (LagUnavailableException failure) {
            return Response.json(503, LagJson.ofError(String.valueOf(failure.getMessage())));
        }
    }

    private static @Nullable String onlyValue(@Nullable List<String> values) {
        return values == null ? null : values.get(0);
    }

    private Response metrics(Viewer viewer) {
        Scrape scrape = new Scrape();
        scrape.addLag(() -> viewer.visiblePartOf().apply(subject.shareOf(subject.lag())), subject.hasPartitionSeries());
        if (viewer.seesNode()) {
            subject.collectors().forEach(scrape::add);
        }
        return new Response(200, Scrape.CONTENT_TYPE, scrape);
    }
}
