package dev.weir.http;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.eclipse.jetty.server.Request;

/** Gives a request to the most specific path that matches it, and there to the endpoint for its method. Routes may change while it serves. */
public final class HttpRouter {
    /** Stands for every method. */
    public static final List<String> ANY_METHOD = List.of("*");

    private final Map<RequestPath, Map<String, HttpEndpoint>> routes =
            new ConcurrentSkipListMap<>(RequestPath.MOST_SPECIFIC_FIRST);
    private final UnaryOperator<String> decodePath;
    private final String notFound;

    /** {@code notFound} is the text of the answer 404. */
    public HttpRouter(UnaryOperator<String> decodePath, String notFound) {
        this.decodePath = decodePath;
        this.notFound = notFound;
    }

    /** Returns false, and adds nothing, if the path has an endpoint for one of the methods already. */
    public synchronized boolean add(List<String> methods, RequestPath path, HttpEndpoint endpoint) {
        Map<String, HttpEndpoint> byMethod = new TreeMap<>(routes.getOrDefault(path, Map.of()));
        if (!byMethod.isEmpty()
                && (methods.contains("*")
                        || byMethod.containsKey("*")
                        || methods.stream().anyMatch(byMethod::containsKey))) {
            return false;
        }
        methods.forEach(method -> byMethod.put(method, endpoint));
        routes.put(path, byMethod);
        return true;
    }

    public synchronized void remove(RequestPath path, HttpEndpoint endpoint) {
        routes.computeIfPresent(path, (same, before) -> {
            Map<String, HttpEndpoint> byMethod = new TreeMap<>(before);
            byMethod.values().removeIf(endpoint::equals);
            return byMethod.isEmpty() ? null : byMethod;
        });
    }

    public boolean isEmpty() {
        return routes.isEmpty();
    }

    CompletableFuture<HttpReply> answer(Request request) {
        String path = decodePath.apply(requireNonNullElse(request.getHttpURI().getPath(), ""));
        if ((path + "/").contains("/../")) {
            // As a parameter it could lead a file's name out of its directory.
            throw HttpRefusal.badRequest("Bad request: the path has a .. segment");
        } else if (request.getHttpURI().getPathQuery().indexOf('\uFFFD') >= 0) {
            // Jetty has put this character in their place, so they are lost.
            throw HttpRefusal.badRequest("Bad request: bytes of the URL that are not UTF-8 must be escaped as %XX");
        }
        for (Map.Entry<RequestPath, Map<String, HttpEndpoint>> route : routes.entrySet()) {
            Map<String, String> parameters = route.getKey().match(path);
            if (parameters != null) {
                Map<String, HttpEndpoint> byMethod = route.getValue();
                HttpEndpoint endpoint = byMethod.getOrDefault(request.getMethod(), byMethod.get("*"));
                return endpoint == null
                        ? wrongMethod(String.join(", ", byMethod.keySet()))
                        : endpoint.answer(request, path, parameters);
            }
        }
        throw new HttpRefusal(404, notFound);
    }

    private static CompletableFuture<HttpReply> wrongMethod(String allowed) {
        return CompletableFuture.completedFuture(
                HttpReply.line(405, "Incorrect method: this path takes only " + allowed)
                        .with("Allow", allowed));
    }
}
