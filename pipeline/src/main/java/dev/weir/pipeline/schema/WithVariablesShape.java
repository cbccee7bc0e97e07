package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** A value that is converted with the config's environment variables at hand. */
public record WithVariablesShape<T, R>(
        Shape<T> source, BiFunction<? super T, Map<String, String>, ? extends R> conversion) implements Shape<R> {
    @Override
    public Optional<R> read(Node node, String path, Reading reading) {
        return source.<R>convert(value -> conversion.apply(value, reading.environment))
                .read(node, path, reading);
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
