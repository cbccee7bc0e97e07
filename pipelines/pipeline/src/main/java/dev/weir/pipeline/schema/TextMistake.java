package dev.weir.pipeline.schema;

import dev.weir.pipeline.yaml.ConfigLocation;
import dev.weir.pipeline.yaml.YamlNode;
import org.jspecify.annotations.Nullable;

/** A mistake at a line and column of a value that is itself a program. */
public final class TextMistake extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final int line;
    private final int column;

    public TextMistake(String reason, int line, int column) {
        super(reason);
        this.reason = reason;
        this.line = line;
        this.column = column;
    }

    ConfigLocation placeIn(YamlNode node) {
        ConfigLocation start = textStart(node);
        return start == null
                ? node.place()
                : new ConfigLocation(start.file(), start.line() + line - 1, start.column() + column - 1);
    }

    String messageIn(YamlNode node) {
        return textStart(node) == null
                ? "%s (line %d, column %d of the value)".formatted(reason, line, column)
                : reason;
    }

    private static @Nullable ConfigLocation textStart(YamlNode node) {
        return node instanceof YamlNode.Scalar scalar ? scalar.textStart() : null;
    }
}
