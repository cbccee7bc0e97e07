package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.YamlNode;
import java.util.Optional;

/** A single value, as it was written. */
public record TextShape(String name, boolean isSecret) implements ValueShape<String> {
    public static final TextShape INTERPOLATED = named("interpolated string");

    public static TextShape named(String name) {
        return new TextShape(name, false);
    }

    @Override
    public Optional<String> read(YamlNode node, String path, ParseContext parsing) {
        if (node instanceof YamlNode.Scalar scalar) {
            if (isSecret) {
                parsing.addSecret(scalar.text());
            }
            if (scalar.text().contains("${!") && !equals(INTERPOLATED)) {
                parsing.lint.warn(
                        node.place(),
                        ParseContext.nameOf(path) + " is not interpolated, so its ${! } is taken as it is written");
            }
            return Optional.of(scalar.text());
        }
        if (node instanceof YamlNode.Null) {
            return Optional.of("");
        }
        parsing.mismatch(node, path, "a single value (" + name + ")");
        return Optional.empty();
    }
}
