package dev.weir.pipeline.api;

/** A failure of an input that trying again cannot mend, such as a file that does not parse. */
public final class UnrecoverableException extends Exception {
    private static final long serialVersionUID = 1;

    public UnrecoverableException(String message) {
        super(message);
    }

    public UnrecoverableException(String message, Throwable cause) {
        super(message, cause);
    }
}
