package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Optional;

/** The label of a resource. Whether there is such a resource is checked once every file has been read. */
public record ReferenceShape(ComponentKind kind) implements ValueShape<ComponentConfig.Reference> {
    @Override
    public Optional<ComponentConfig.Reference> read(YamlNode node, String path, ParseContext parsing) {
        Optional<String> label = TextShape.named(name()).read(node, path, parsing);
        label.ifPresent(text -> parsing.labels.addReference(kind, text, path, node.place()));
        return label.map(ComponentConfig.Reference::new);
    }

    @Override
    public String name() {
        return "label";
    }
}
