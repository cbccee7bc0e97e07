package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

public record ListShape<E>(ValueShape<E> element) implements ValueShape<List<E>> {
    @Override
    public Optional<List<E>> read(YamlNode node, String path, ParseContext parsing) {
        if (node instanceof YamlNode.Null) {
            return Optional.of(List.of());
        }
        if (!(node instanceof YamlNode.Sequence sequence)) {
            parsing.mismatch(node, path, "a list");
            return Optional.empty();
        }
        List<E> values = new ArrayList<>();
        for (int i = 0; i < sequence.items().size(); i++) {
            element.read(sequence.items().get(i), path + "." + i, parsing).ifPresent(values::add);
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
