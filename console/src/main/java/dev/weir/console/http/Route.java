package dev.weir.console.http;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

/**
 * Answers GET for one path.
 *
 * @param handler takes the query's parameters
 * @param blocks whether it needs a worker. Health checks do not, so they are answered while the workers are busy.
 */
public record Route(Function<Map<String, List<String>>, Response> handler, boolean blocks) {
    public static Route instant(Function<Map<String, List<String>>, Response> handler) {
        return new Route(handler, false);
    }

    public static Route blocking(Function<Map<String, List<String>>, Response> handler) {
        return new Route(handler, true);
    }
}
