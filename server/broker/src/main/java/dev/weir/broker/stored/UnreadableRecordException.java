package dev.weir.broker.stored;

/** A state table holds a record that this release cannot understand. The message is one line, for the operator. */
public final class UnreadableRecordException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public UnreadableRecordException(String message) {
        super(message);
    }
}
