package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.checkpoint.Changes;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.loop.Background;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.SegmentSync;
import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a lane checkpoints, and sees each checkpoint through: flush, sync, write, release the journal. */
final class Checkpointer {
    private static final Logger LOG = LoggerFactory.getLogger(Checkpointer.class);
    private static final int MAX_TICKS_BETWEEN_CHECKPOINTS = 600;
    private static final int MAX_TICKS_WITH_SPACE_TO_FREE = 3;

    private final LaneState state;
    private final SegmentStore segments;
    private final CheckpointStore store;
    private final Background background;
    private final long thresholdBytes;
    private final Listener listener;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private long appliedBytes;
    private long checkpointedBytes;
    private int ticksSinceCheckpoint;
    private @Nullable Attempt underWay;
    private boolean awaitingRetry;
    private boolean failing;
    private volatile boolean stopped;

    Checkpointer(StoredLane lane, Listener listener) {
        state = lane.state;
        segments = lane.segments;
        store = lane.checkpoints;
        appliedBytes = lane.replayedBytes;
        background = lane.background;
        thresholdBytes = lane.storage.limits().checkpointBytes();
        this.listener = listener;
    }

    void applied(int bytes) {
        appliedBytes += bytes;
    }

    /** Reports whether all that has been applied so far is in a checkpoint. */
    void checkpoint(Consumer<Boolean> done) {
        if (stopped || backlogBytes() == 0) {
            done.accept(!stopped);
        } else {
            waiters.add(new Waiter(appliedBytes, done));
            startIfAnythingChanged();
        }
    }

    private long backlogBytes() {
        return appliedBytes - checkpointedBytes;
    }

    /** Whether appends should wait, so that neither the journal nor recovery time grows without bound. */
    boolean isBehind() {
        return backlogBytes() > 4 * thresholdBytes;
    }

    boolean isFailing() {
        return failing;
    }

    /**
     * A checkpoint costs two syncs for each segment that changed. With few of them it is cheap, and taking it sooner
     * keeps the journal small enough to be rewritten in the page cache.
     */
    void startIfDue() {
        long worthwhileBytes = thresholdBytes / 8 + thresholdBytes / 256 * segments.unsyncedSegments();
        startIfBacklogReaches(Math.min(thresholdBytes, worthwhileBytes));
    }

    void startIfAnythingChanged() {
        startIfBacklogReaches(1);
    }

    void tick() {
        if (awaitingRetry) {
            awaitingRetry = false;
            save(requireNonNull(underWay));
        } else if (++ticksSinceCheckpoint
                >= (segments.hasDoomed() ? MAX_TICKS_WITH_SPACE_TO_FREE : MAX_TICKS_BETWEEN_CHECKPOINTS)) {
            startIfAnythingChanged();
        }
    }

    private void startIfBacklogReaches(long bytes) {
        if (underWay == null && !stopped && backlogBytes() >= bytes) {
            Changes changes = new Changes();
            state.drainChangesInto(changes);
            Attempt attempt = new Attempt(
                    state.appliedIndex(), appliedBytes, changes, segments.takeUnsynced(), segments.takeDoomed());
            underWay = attempt;
            segments.flushThen(() -> save(attempt));
        }
    }

    private void save(Attempt attempt) {
        Background.Job job = () -> {
            attempt.segments().run(() -> stopped);
            store.save(attempt.index(), attempt.changes());
        };
        background.run(job, () -> saved(attempt), this::saveFailed);
    }

    private void saved(Attempt attempt) {
        underWay = null;
        failing = false;
        ticksSinceCheckpoint = 0;
        checkpointedBytes = attempt.appliedBytes();
        listener.checkpointed(attempt.index(), attempt.doomed());
        while (!waiters.isEmpty() && waiters.element().appliedBytes() <= checkpointedBytes) {
            waiters.remove().done().accept(true);
        }
        if (!waiters.isEmpty()) {
            startIfAnythingChanged();
        }
    }

    private void saveFailed(Throwable failure) {
        if (stopped) {
            return;
        }
        if (failure instanceof SyncFailedException
                || failure instanceof DamagedFileException
                || failure instanceof NoSuchFileException
                || !(failure instanceof IOException)) {
            listener.failed(failure);
            return;
        }
        if (!failing) {
            LOG.warn("A checkpoint failed, and will be tried again: {}", failure.getMessage());
        }
        failing = true;
        awaitingRetry = true;
        listener.progressed();
    }

    void stop() {
        stopped = true;
        while (!waiters.isEmpty()) {
            waiters.remove().done().accept(false);
        }
    }

    interface Listener {
        /** An attempt has failed, so appends that wait for it should be refused. */
        void progressed();

        void checkpointed(JournalIndex index, List<Segment> noLongerNeeded);

        void failed(Throwable cause);
    }

    private record Attempt(
            JournalIndex index, long appliedBytes, Changes changes, SegmentSync segments, List<Segment> doomed) {}

    private record Waiter(long appliedBytes, Consumer<Boolean> done) {}
}
