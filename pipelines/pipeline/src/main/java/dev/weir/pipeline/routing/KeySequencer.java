package dev.weir.pipeline.routing;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Lets batches that finish a stage in any order go on to the next in the order of their key. */
final class KeySequencer {
    final class Place {
        private final @Nullable Object key;
        private final List<Runnable> waiting = new ArrayList<>(0);
        private boolean first;
        private boolean left;

        private Place(@Nullable Object key) {
            this.key = key;
        }

        /** Runs once every earlier batch of the key has left. */
        void whenFirst(Runnable action) {
            if (first) {
                action.run();
            } else {
                waiting.add(action);
            }
        }

        void leave() {
            boolean wasHead = first && !left;
            left = true;
            if (wasHead && key != null) {
                advance(key);
            }
        }
    }

    private final Map<Object, ArrayDeque<Place>> byKey = new HashMap<>();

    Place join(@Nullable Object key) {
        Place place = new Place(key);
        if (key == null) {
            place.first = true;
        } else {
            ArrayDeque<Place> line = byKey.computeIfAbsent(key, unused -> new ArrayDeque<>(2));
            place.first = line.isEmpty();
            line.add(place);
        }
        return place;
    }

    private void advance(Object key) {
        ArrayDeque<Place> line = requireNonNull(byKey.get(key));
        do {
            line.remove();
            Place next = line.peek();
            if (next == null) {
                byKey.remove(key);
                return;
            }
            // It becomes first only afterwards, so that leaving from inside an action continues this loop and does
            // not recurse. By index, because an action may add another.
            for (int i = 0; i < next.waiting.size(); i++) {
                next.waiting.get(i).run();
            }
            next.waiting.clear();
            next.first = true;
        } while (line.element().left);
    }
}
