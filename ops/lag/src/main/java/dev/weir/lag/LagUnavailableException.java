package dev.weir.lag;

/** No figures at all could be had. The message is for the user. */
public final class LagUnavailableException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public LagUnavailableException(String message) {
        super(message);
    }

    public LagUnavailableException(String message, Throwable cause) {
        super(message, cause);
    }
}
