package dev.weir.bloblang.syntax;

import dev.weir.bloblang.value.Position;

/** Source that does not compile. */
public final class SyntaxError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final Position position;

    SyntaxError(String reason, Position position) {
        super(position + ": " + reason, null, false, false);
        this.reason = reason;
        this.position = position;
    }

    public String reason() {
        return reason;
    }

    public Position position() {
        return position;
    }
}
