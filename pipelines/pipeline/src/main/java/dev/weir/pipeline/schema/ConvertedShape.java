package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

record ConvertedShape<T, R>(ValueShape<T> source, Function<? super T, ? extends R> conversion)
        implements ValueShape<R> {
    @Override
    public Optional<R> read(YamlNode node, String path, ParseContext parsing) {
        Optional<T> value = source.read(node, path, parsing);
        try {
            return value.map(conversion);
        } catch (TextMistake e) {
            parsing.lint.error(e.placeIn(node), ParseContext.nameOf(path) + ": " + e.messageIn(node));
        } catch (IllegalArgumentException e) {
            parsing.lint.error(node.place(), ParseContext.nameOf(path) + ": " + e.getMessage());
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
