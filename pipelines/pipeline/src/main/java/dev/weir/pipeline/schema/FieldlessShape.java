package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Optional;
import java.util.Set;

/** A block that has no fields. As in Benthos it may hold any, and they do nothing. Its value is their names. */
public record FieldlessShape() implements ValueShape<Set<String>> {
    @Override
    public Optional<Set<String>> read(YamlNode node, String path, ParseContext parsing) {
        return BlockShape.block(node, path, parsing).map(block -> {
            block.entries()
                    .forEach((name, entry) -> parsing.lint.warn(
                            entry.keyPlace(),
                            ParseContext.nameOf(path) + " has no fields, so " + name + " is ignored"));
            return Set.copyOf(block.entries().keySet());
        });
    }

    @Override
    public String name() {
        return "block";
    }
}
