package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.Stage;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * For routes that end at the same output, where one could overtake another. A key uses one route at a time, and changes
 * to the next when all that it has sent has settled.
 */
final class RouteGate {
    private record Part(Stage route, KeyedBatch keyed) {}

    private static final class Line {
        final Queue<Part> waiting = new ArrayDeque<>(2);

        @Nullable
        Stage route;

        int unsettled;
        boolean advancing;
    }

    private final Map<Object, Line> byKey = new HashMap<>();

    /** Sends the parts, which have one key, in their order. */
    void send(Object key, List<Stage> routes, List<KeyedBatch> parts) {
        Line line = byKey.computeIfAbsent(key, unused -> new Line());
        for (int i = 0; i < parts.size(); i++) {
            line.waiting.add(new Part(routes.get(i), parts.get(i)));
        }
        advance(key, line);
    }

    /** A part that settles at once comes back here, and the loop goes on in its place. */
    private void advance(Object key, Line line) {
        if (line.advancing) {
            return;
        }
        line.advancing = true;
        while (!line.waiting.isEmpty()
                && (line.unsettled == 0 || line.waiting.element().route().equals(line.route))) {
            Part next = line.waiting.remove();
            line.route = next.route();
            line.unsettled++;
            next.route().accept(followed(next.keyed(), key, line));
        }
        line.advancing = false;
        if (line.unsettled == 0) {
            byKey.remove(key, line);
        }
    }

    /** A part that others wait behind must not wait for its batch to fill. */
    private KeyedBatch followed(KeyedBatch keyed, Object key, Line line) {
        AckHandler acks = new AckHandler() {
            @Override
            public void settled() {
                line.unsettled--;
                advance(key, line);
                keyed.acks().settled();
            }

            @Override
            public void refused(Nack nack) {
                keyed.acks().refused(nack);
            }
        };
        boolean urgent = keyed.urgent() || !line.waiting.isEmpty();
        return new KeyedBatch(keyed.sources(), key, keyed.messages(), urgent, acks, keyed.follower());
    }
}
