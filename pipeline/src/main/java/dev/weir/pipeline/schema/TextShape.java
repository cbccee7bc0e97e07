package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.Node;
import java.util.Optional;

/** A single value, as it was written. */
public record TextShape(String name, boolean isSecret) implements Shape<String> {
    static final TextShape INTERPOLATED = named("interpolated string");

    public static TextShape named(String name) {
        return new TextShape(name, false);
    }

    @Override
    public Optional<String> read(Node node, String path, Reading reading) {
        if (node instanceof Node.Scalar scalar) {
            if (isSecret) {
                reading.addSecret(scalar.text());
            }
            if (scalar.text().contains("${!") && !equals(INTERPOLATED)) {
                reading.findings.warn(
                        node.place(),
                        Reading.nameOf(path) + " is not interpolated, so its ${! } is taken as it is written");
            }
            return Optional.of(scalar.text());
        }
        if (node instanceof Node.Null) {
            return Optional.of("");
        }
        reading.mismatch(node, path, "a single value (" + name + ")");
        return Optional.empty();
    }
}
