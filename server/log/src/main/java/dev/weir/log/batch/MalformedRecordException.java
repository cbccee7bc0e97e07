package dev.weir.log.batch;

import java.io.IOException;

/** The records of a batch do not parse. */
final class MalformedRecordException extends IOException {
    private static final long serialVersionUID = 1;

    MalformedRecordException(String finding) {
        super(finding);
    }
}
