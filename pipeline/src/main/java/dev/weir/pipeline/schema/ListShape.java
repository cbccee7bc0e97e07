package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public record ListShape<E>(Shape<E> element) implements Shape<List<E>> {
    @Override
    public Optional<List<E>> read(Node node, String path, Reading reading) {
        if (node instanceof Node.Null) {
            return Optional.of(List.of());
        }
        if (!(node instanceof Node.Sequence sequence)) {
            reading.mismatch(node, path, "a list");
            return Optional.empty();
        }
        List<E> values = new ArrayList<>();
        for (int i = 0; i < sequence.items().size(); i++) {
            element.read(sequence.items().get(i), path + "." + i, reading).ifPresent(values::add);
        }
        return values.size() == sequence.items().size() ? Optional.of(List.copyOf(values)) : Optional.empty();
    }

    @Override
    public String name() {
        return "list of " + element.name();
    }

    @Override
    public List<FieldShape> fields() {
        return element.fields();
    }
}
