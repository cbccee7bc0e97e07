package dev.weir.embedded;

/** A node could not start. The message is one line that names the cause. */
public final class WeirStartException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WeirStartException(String message, Throwable cause) {
        super(message, cause);
    }
}
