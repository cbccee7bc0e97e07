package dev.weir.broker.metadata;

import org.apache.kafka.common.requests.ApiError;

/** The changes of one request, which are stored in one write. It is planned once, and then told how the write ended. */
interface MetadataMutation {
    /** Whether it may use the journal space that is kept back for a full disk. */
    boolean freesSpace();

    /** False for one that the table may refuse for lack of memory, which would fail its whole batch. */
    default boolean sharesBatch() {
        return true;
    }

    void plan(MetadataBatch draft);

    void succeed();

    void fail(ApiError error);
}
