package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;

/** A value that is converted with the config's environment variables at hand. */
public record WithVariablesShape<T, R>(
        ValueShape<T> source, BiFunction<? super T, Map<String, String>, ? extends R> conversion)
        implements ValueShape<R> {
    @Override
    public Optional<R> read(YamlNode node, String path, ParseContext parsing) {
        return source.<R>convert(value -> conversion.apply(value, parsing.environment))
                .read(node, path, parsing);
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
