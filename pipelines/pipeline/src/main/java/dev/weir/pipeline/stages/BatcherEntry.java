package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.KeyedBatch;
import org.jspecify.annotations.Nullable;

/** One message in a {@link Batcher}. */
final class BatcherEntry extends KeyedElement<BatcherEntry> {
    /** Shared by the entries of a batch with several messages. */
    static final class Siblings {
        int unsettled;

        Siblings(int count) {
            this.unsettled = count;
        }
    }

    final int index;
    private final @Nullable Siblings siblings;
    /** The batch policy's check was true for it. */
    boolean endsBatch;

    int failures;

    @Nullable
    RetryGroup retryGroup;

    /** Runs when the current retry has an outcome. */
    @Nullable
    Runnable afterRetry;

    BatcherEntry(KeyedBatch keyed, int index, @Nullable Siblings siblings) {
        super(keyed);
        this.index = index;
        this.siblings = siblings;
    }

    Message message() {
        return keyed.messages().get(index);
    }

    void settle() {
        endRetry();
        if (siblings == null || --siblings.unsettled == 0) {
            keyed.acks().settled();
        } else {
            keyed.messageSettled(index);
        }
    }

    void endRetry() {
        Runnable action = afterRetry;
        if (action != null) {
            afterRetry = null;
            action.run();
        }
    }
}
