package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Checkpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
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

        /** Set on the first of the records that travel together, once any of their messages is in a sliding window. */
        @Nullable
        InFlightRecords<P> inWindows;

        private Pending(P position, @Nullable P positionBefore) {
            this.position = position;
            this.positionBefore = positionBefore;
        }
    }

    private @Nullable Pending<P> oldest;
    private @Nullable Pending<P> newest;
    private @Nullable P lastPosition;

    /** How many messages each sliding window has that is not written, by its end. */
    private final NavigableMap<Long, Integer> unwrittenWindows = new TreeMap<>();

    private int windowLayout;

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

    void countInWindow(InFlightRecords<P> records, int layout, long endNanos, int change) {
        windowLayout = layout;
        records.first.inWindows = records;
        unwrittenWindows.merge(endNanos, change, (count, more) -> count + more == 0 ? null : count + more);
    }

    /** It covers the oldest records for as long as all their messages are known to be in windows. */
    private Optional<Checkpoint.Windows<P>> windows() {
        P through = null;
        Pending<P> next = oldest;
        while (next != null && next.inWindows != null && next.inWindows.hasArrivedWhole()) {
            for (int left = next.inWindows.records; left > 0; left--) {
                through = requireNonNull(next).position;
                next = next.next;
            }
        }
        return through == null || unwrittenWindows.isEmpty()
                ? Optional.empty()
                : Optional.of(new Checkpoint.Windows<>(
                        through, Instant.ofEpochSecond(0, unwrittenWindows.firstKey()), windowLayout));
    }

    /** @param untracked positions that were read after all the tracked ones */
    Checkpoint<P> checkpoint(List<P> untracked, boolean cutShort) {
        List<P> pending = new ArrayList<>();
        for (Pending<P> next = oldest; next != null; next = next.next) {
            pending.add(next.position);
        }
        pending.addAll(untracked);
        P through = oldest == null ? lastPosition : oldest.positionBefore;
        return new Checkpoint<>(
                Optional.ofNullable(through), Collections.unmodifiableList(pending), cutShort, windows());
    }
}
