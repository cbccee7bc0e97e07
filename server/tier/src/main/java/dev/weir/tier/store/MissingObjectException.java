package dev.weir.tier.store;

import java.io.IOException;

/** The store works, and has no such object. */
public final class MissingObjectException extends IOException {
    private static final long serialVersionUID = 1;

    MissingObjectException(String url) {
        super(url + " is missing");
    }
}
