package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The form that a config value must have, and how it becomes a {@code T}. */
public interface ValueShape<T> {
    /** Empty if the value has errors, which have then been reported. */
    Optional<T> read(YamlNode node, String path, ParseContext parsing);

    /** For reference pages, such as "list of string". */
    String name();

    /** The fields of the block that this is, or that this is a list of. */
    default List<FieldShape> fields() {
        return List.of();
    }

    /** The conversion refuses a value by throwing {@link IllegalArgumentException}. */
    default <R> ValueShape<R> convert(Function<? super T, ? extends R> conversion) {
        return new ConvertedShape<>(this, conversion);
    }
}
