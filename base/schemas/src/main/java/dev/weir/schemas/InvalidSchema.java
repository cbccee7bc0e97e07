package dev.weir.schemas;

/** A schema that is malformed or beyond a limit. The message is for the user. */
public final class InvalidSchema extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public InvalidSchema(String message) {
        super(SchemaLimits.shortened(message), null, false, false);
    }
}
