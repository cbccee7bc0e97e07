package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.Optional;

/** The label of a resource. Whether there is such a resource is checked once every file has been read. */
public record ReferenceShape(Kind kind) implements Shape<Blueprint.Reference> {
    @Override
    public Optional<Blueprint.Reference> read(Node node, String path, Reading reading) {
        Optional<String> label = TextShape.named(name()).read(node, path, reading);
        label.ifPresent(text -> reading.labels.use(kind, text, path, node.place()));
        return label.map(Blueprint.Reference::new);
    }

    @Override
    public String name() {
        return "label";
    }
}
