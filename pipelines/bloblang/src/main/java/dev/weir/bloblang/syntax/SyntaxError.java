package dev.weir.bloblang.syntax;

import dev.weir.bloblang.value.SourcePosition;

/** Source that does not compile. */
public final class SyntaxError extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final SourcePosition position;

    SyntaxError(String reason, SourcePosition position) {
        super(position + ": " + reason, null, false, false);
        this.reason = reason;
        this.position = position;
    }

    public String reason() {
        return reason;
    }

    public SourcePosition position() {
        return position;
    }
}
