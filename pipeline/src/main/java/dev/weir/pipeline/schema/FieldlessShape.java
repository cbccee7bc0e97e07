package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.Optional;
import java.util.Set;

/** A block that has no fields. As in Benthos it may hold any, and they do nothing. Its value is their names. */
public record FieldlessShape() implements Shape<Set<String>> {
    @Override
    public Optional<Set<String>> read(Node node, String path, Reading reading) {
        return BlockShape.block(node, path, reading).map(block -> {
            block.entries()
                    .forEach((name, entry) -> reading.findings.warn(
                            entry.keyPlace(), Reading.nameOf(path) + " has no fields, so " + name + " is ignored"));
            return Set.copyOf(block.entries().keySet());
        });
    }

    @Override
    public String name() {
        return "block";
    }
}
