package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Optional;
import java.util.function.Supplier;

/** A block within itself. It has no fields for reference pages, which list them where the block first appears. */
public record RecursiveShape<T>(Supplier<ValueShape<T>> outer) implements ValueShape<T> {
    @Override
    public Optional<T> read(YamlNode node, String path, ParseContext parsing) {
        return outer.get().read(node, path, parsing);
    }

    @Override
    public String name() {
        return "block";
    }
}
