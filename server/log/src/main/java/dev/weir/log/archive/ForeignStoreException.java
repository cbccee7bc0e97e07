package dev.weir.log.archive;

import java.io.IOException;

/** The store works, but is not this node's to change. The message says why. */
public final class ForeignStoreException extends IOException {
    private static final long serialVersionUID = 1;

    public ForeignStoreException(String reason) {
        super(reason);
    }
}
