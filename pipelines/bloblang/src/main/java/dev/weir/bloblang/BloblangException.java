package dev.weir.bloblang;

import dev.weir.bloblang.syntax.SyntaxError;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.SourcePosition;

/** Source that does not compile, a mapping that fails on a message, or content that is not JSON. */
public final class BloblangException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;

    private final String reason;
    private final int line;
    private final int column;
    private boolean tooLarge;

    private BloblangException(String message, String reason, int line, int column) {
        super(message);
        this.reason = reason;
        this.line = line;
        this.column = column;
    }

    static BloblangException of(SyntaxError error) {
        SourcePosition at = error.position();
        return new BloblangException(at + ": " + error.reason(), error.reason(), at.line(), at.column());
    }

    static BloblangException of(EvaluationFailure failure) {
        SourcePosition at = failure.position();
        String reason = failure.reason();
        if (at == null) {
            BloblangException exception = new BloblangException(reason, reason, 0, 0);
            exception.tooLarge = failure.isTooLarge();
            return exception;
        }
        String message = "failed assignment (line " + at.line() + "): " + reason;
        return new BloblangException(message, reason, at.line(), at.column());
    }

    boolean isTooLarge() {
        return tooLarge;
    }

    /** The message without its position. */
    public String reason() {
        return reason;
    }

    /** The line of the source, counted from 1; 0 if the problem has no place in it. */
    public int line() {
        return line;
    }

    /** The column of the source, counted from 1; 0 if the problem has no place in it. */
    public int column() {
        return column;
    }
}
