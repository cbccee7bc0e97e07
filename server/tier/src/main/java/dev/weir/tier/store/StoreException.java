package dev.weir.tier.store;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The store did not do what it was asked. */
public final class StoreException extends IOException {
    private static final long serialVersionUID = 1;

    /** In lower case, these are the values of a metric's label. */
    public enum Reason {
        /** It cannot be reached, or has failed. */
        DOWN,
        SLOW,
        /** It has said no, and will again: the bucket, the credentials or the permissions are wrong. */
        REFUSED
    }

    private final Reason reason;

    public StoreException(Reason reason, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
