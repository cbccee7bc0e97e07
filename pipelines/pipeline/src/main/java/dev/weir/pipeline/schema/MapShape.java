package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** A block whose names are the user's to choose. */
public record MapShape<V>(ValueShape<V> value) implements ValueShape<Map<String, V>> {
    @Override
    public Optional<Map<String, V>> read(YamlNode node, String path, ParseContext parsing) {
        return BlockShape.block(node, path, parsing).flatMap(block -> {
            Map<String, V> values = new LinkedHashMap<>();
            block.entries()
                    .forEach((name, entry) -> value.read(entry.value(), path + "." + name, parsing)
                            .ifPresent(read -> values.put(name, read)));
            return values.size() == block.entries().size()
                    ? Optional.of(Collections.unmodifiableMap(values))
                    : Optional.empty();
        });
    }

    @Override
    public String name() {
        return "map of " + value.name();
    }
}
