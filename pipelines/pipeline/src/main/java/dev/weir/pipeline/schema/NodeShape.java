package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Optional;

/** Any YAML, left as it is. */
public record NodeShape() implements ValueShape<YamlNode> {
    @Override
    public Optional<YamlNode> read(YamlNode node, String path, ParseContext parsing) {
        return Optional.of(node);
    }

    @Override
    public String name() {
        return "YAML";
    }
}
