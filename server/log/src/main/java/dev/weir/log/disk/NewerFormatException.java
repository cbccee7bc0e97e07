package dev.weir.log.disk;

import java.io.IOException;

/** A later version of Weir wrote this, in a form that this version cannot read. */
public final class NewerFormatException extends IOException {
    private static final long serialVersionUID = 1;

    public NewerFormatException(String finding) {
        super(finding + ": a newer Weir wrote it, so upgrade to open it");
    }
}
