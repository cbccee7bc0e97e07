package dev.weir.pipeline.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between YAML and Bloblang's values. */
public final class YamlValues {
    private YamlValues() {}

    /** As one of Bloblang's values. Numbers and booleans are those that JSON would read. */
    public static @Nullable Object valueOf(YamlNode node) {
        if (node instanceof YamlNode.Scalar scalar) {
            boolean typed =
                    !scalar.quoted() && scalar.text().matches("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?([eE][+-]?\\d+)?");
            return typed ? Json.parse(scalar.text().getBytes(UTF_8)) : scalar.text();
        } else if (node instanceof YamlNode.Sequence list) {
            return list.items().stream().map(YamlValues::valueOf).toList();
        } else if (node instanceof YamlNode.Block block) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            block.entries().forEach((name, entry) -> object.put(name, valueOf(entry.value())));
            return object;
        }
        return null;
    }

    /** Every part of it stands at the one place. */
    public static YamlNode nodeOf(@Nullable Object value, ConfigLocation place) {
        if (value instanceof Map<?, ?> object) {
            Map<String, YamlNode.Entry> entries = new LinkedHashMap<>();
            object.forEach((name, child) ->
                    entries.put(String.valueOf(name), new YamlNode.Entry(place, nodeOf(child, place))));
            return new YamlNode.Block(place, entries);
        } else if (value instanceof List<?> items) {
            return new YamlNode.Sequence(
                    place, items.stream().map(item -> nodeOf(item, place)).toList());
        }
        return value == null
                ? new YamlNode.Null(place)
                : new YamlNode.Scalar(place, Json.toText(value), null, value instanceof String);
    }
}
