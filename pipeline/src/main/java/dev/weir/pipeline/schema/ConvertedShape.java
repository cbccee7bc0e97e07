package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

record ConvertedShape<T, R>(Shape<T> source, Function<? super T, ? extends R> conversion) implements Shape<R> {
    @Override
    public Optional<R> read(Node node, String path, Reading reading) {
        Optional<T> value = source.read(node, path, reading);
        try {
            return value.map(conversion);
        } catch (TextMistake e) {
            reading.findings.error(e.placeIn(node), Reading.nameOf(path) + ": " + e.messageIn(node));
        } catch (IllegalArgumentException e) {
            reading.findings.error(node.place(), Reading.nameOf(path) + ": " + e.getMessage());
        }
        return Optional.empty();
    }

    @Override
    public String name() {
        return source.name();
    }

    @Override
    public List<FieldShape> fields() {
        return source.fields();
    }
}
