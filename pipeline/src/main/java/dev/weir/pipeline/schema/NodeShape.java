package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.Optional;

/** Any YAML, left as it is. */
public record NodeShape() implements Shape<Node> {
    @Override
    public Optional<Node> read(Node node, String path, Reading reading) {
        return Optional.of(node);
    }

    @Override
    public String name() {
        return "YAML";
    }
}
