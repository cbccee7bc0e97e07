package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.Parcel;
import org.jspecify.annotations.Nullable;

/** One message in a {@link Batcher}. */
final class Entry extends Queued<Entry> {
    /** Shared by the entries of a parcel with several messages. */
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
    Cohort cohort;

    /** Runs when the current retry has an outcome. */
    @Nullable
    Runnable afterRetry;

    Entry(Parcel parcel, int index, @Nullable Siblings siblings) {
        super(parcel);
        this.index = index;
        this.siblings = siblings;
    }

    Message message() {
        return parcel.messages().get(index);
    }

    void settle() {
        endRetry();
        if (siblings == null || --siblings.unsettled == 0) {
            parcel.receipt().settled();
        } else {
            parcel.messageSettled(index);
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
