package dev.weir.console.http;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * Answers GET for one path.
 *
 * @param handler takes the query's parameters, and who asks
 * @param isOpen whether anyone may ask, and the answer is at hand. Health checks are, so they are answered while the
 *     workers are busy.
 */
public record Route(BiFunction<Map<String, List<String>>, Viewer, Response> handler, boolean isOpen) {
    public static Route open(Supplier<Response> answer) {
        return new Route((query, viewer) -> answer.get(), true);
    }

    /** It runs on a worker, once the caller has been admitted. */
    public static Route guarded(BiFunction<Map<String, List<String>>, Viewer, Response> handler) {
        return new Route(handler, false);
    }
}
