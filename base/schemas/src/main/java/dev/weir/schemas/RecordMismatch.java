package dev.weir.schemas;

/** A record, or its JSON, that does not fit its schema. Trying again cannot help. The message is for the user. */
public final class RecordMismatch extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public RecordMismatch(String message) {
        super(SchemaLimits.shortened(message), null, false, false);
    }
}
