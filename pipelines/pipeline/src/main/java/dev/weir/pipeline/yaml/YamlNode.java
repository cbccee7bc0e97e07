package dev.weir.pipeline.yaml;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A YAML value, with its aliases and merge keys resolved. Scalars stay text, so YAML's guesses at types play no part. */
public sealed interface YamlNode {
    ConfigLocation place();

    /** Whether nothing was written here, or an empty string. */
    default boolean isBlank() {
        return this instanceof Null
                || (this instanceof Scalar scalar && scalar.text().isEmpty());
    }

    record Null(ConfigLocation place) implements YamlNode {}

    /** {@code textStart} is where the first character of the text stands, if the text keeps the file's lines and columns */
    record Scalar(
            ConfigLocation place, String text, @Nullable ConfigLocation textStart, boolean quoted) implements YamlNode {
        public Scalar(ConfigLocation place, String text) {
            this(place, text, null, false);
        }
    }

    record Sequence(ConfigLocation place, List<YamlNode> items) implements YamlNode {}

    record Block(ConfigLocation place, Map<String, Entry> entries) implements YamlNode {
        public static Block empty(ConfigLocation place) {
            return new Block(place, Map.of());
        }
    }

    record Entry(ConfigLocation keyPlace, YamlNode value) {}
}
