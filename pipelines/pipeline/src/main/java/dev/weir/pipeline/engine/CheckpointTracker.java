package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.Checkpoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The records of one partition that are not yet acknowledged, in the order in which they were read. Acknowledged records
 * cost nothing, so any number of them can pass one that is stuck. It never looks inside a position.
 */
final class CheckpointTracker<P> {
    static final class Pending<P> {
        final P position;
        private final @Nullable P positionBefore;
        private @Nullable Pending<P> previous;
        private @Nullable Pending<P> next;

        private Pending(P position, @Nullable P positionBefore) {
            this.position = position;
            this.positionBefore = positionBefore;
        }
    }

    private @Nullable Pending<P> oldest;
    private @Nullable Pending<P> newest;
    private @Nullable P lastPosition;

    Pending<P> track(P position) {
        Pending<P> pending = new Pending<>(position, lastPosition);
        lastPosition = position;
        pending.previous = newest;
        if (newest == null) {
            oldest = pending;
        } else {
            newest.next = pending;
        }
        newest = pending;
        return pending;
    }

    /** Returns the pending record that followed it. */
    @Nullable
    Pending<P> acknowledge(Pending<P> pending) {
        Pending<P> next = pending.next;
        if (pending.previous == null) {
            oldest = next;
        } else {
            pending.previous.next = next;
        }
        if (next == null) {
            newest = pending.previous;
        } else {
            next.previous = pending.previous;
        }
        pending.previous = null;
        pending.next = null;
        return next;
    }

    /** @param untracked positions that were read after all the tracked ones */
    Checkpoint<P> checkpoint(List<P> untracked, boolean cutShort) {
        List<P> pending = new ArrayList<>();
        for (Pending<P> next = oldest; next != null; next = next.next) {
            pending.add(next.position);
        }
        pending.addAll(untracked);
        P through = oldest == null ? lastPosition : oldest.positionBefore;
        return new Checkpoint<>(Optional.ofNullable(through), Collections.unmodifiableList(pending), cutShort);
    }
}
