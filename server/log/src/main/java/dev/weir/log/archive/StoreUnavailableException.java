package dev.weir.log.archive;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The store is down, slow or refusing. The archive has logged that once, so those who catch this need not. */
public final class StoreUnavailableException extends IOException {
    private static final long serialVersionUID = 1;

    public StoreUnavailableException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
