package dev.weir.pipeline.yaml;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A YAML value, with its aliases and merge keys resolved. Scalars stay text, so YAML's guesses at types play no part. */
public sealed interface Node {
    Place place();

    /** Whether nothing was written here, or an empty string. */
    default boolean isBlank() {
        return this instanceof Null
                || (this instanceof Scalar scalar && scalar.text().isEmpty());
    }

    record Null(Place place) implements Node {}

    /** {@code textStart} is where the first character of the text stands, if the text keeps the file's lines and columns */
    record Scalar(Place place, String text, @Nullable Place textStart, boolean quoted) implements Node {
        public Scalar(Place place, String text) {
            this(place, text, null, false);
        }
    }

    record Sequence(Place place, List<Node> items) implements Node {}

    record Block(Place place, Map<String, Entry> entries) implements Node {
        public static Block empty(Place place) {
            return new Block(place, Map.of());
        }
    }

    record Entry(Place keyPlace, Node value) {}
}
