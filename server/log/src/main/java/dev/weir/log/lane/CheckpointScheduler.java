package dev.weir.log.lane;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import dev.weir.log.checkpoint.CheckpointChanges;
import dev.weir.log.checkpoint.CheckpointStore;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.journal.JournalIndex;
import dev.weir.log.loop.BackgroundExecutor;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when a lane checkpoints, and sees each checkpoint through: flush, sync, write, release the journal. */
final class CheckpointScheduler {
    private static final Logger LOG = LoggerFactory.getLogger(CheckpointScheduler.class);
    private static final int MAX_TICKS_BETWEEN_CHECKPOINTS = 600;
    private static final int MAX_TICKS_WITH_SPACE_TO_FREE = 3;

    private final LaneId lane;
    private final LaneState state;
    private final SegmentStore segments;
    private final CheckpointStore store;
    private final BackgroundExecutor background;
    private final LaneLimits limits;
    private final DamageCounts damage;
    private final Listener listener;
    private final Queue<Waiter> waiters = new ArrayDeque<>();
    private long thresholdBytes;
    private long appliedBytes;
    private long checkpointedBytes;
    private int ticksSinceCheckpoint;
    private @Nullable Attempt underWay;
    private boolean awaitingRetry;
    private boolean failing;
    private boolean mustRewrite;
    private volatile boolean stopped;

    CheckpointScheduler(StoredLane lane, Listener listener) {
        this.lane = lane.id;
        state = lane.state;
        segments = lane.segments;
        store = lane.checkpoints;
        appliedBytes = lane.replayedBytes;
        background = lane.background;
        limits = lane.storage.limits();
        damage = lane.storage.damage();
        thresholdBytes = limits.checkpointBytes();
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

    /** For when the files are damaged: the next checkpoint is written from memory alone. Reports as {@link #checkpoint} does. */
    void rewrite(Consumer<Boolean> done) {
        LOG.warn("The checkpoint of {} is damaged, and is written again from memory", lane);
        damage.countFound(DamageCounts.Subject.CHECKPOINT);
        mustRewrite = true;
        appliedBytes++;
        checkpoint(done);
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
        if (thresholdBytes != limits.checkpointBytes()) {
            thresholdBytes = limits.checkpointBytes();
            listener.progressed();
        }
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
            start(List.of());
        }
    }

    private void start(List<Segment> doomedEarlier) {
        if (mustRewrite) {
            state.changedAll();
        }
        CheckpointChanges changes = new CheckpointChanges();
        state.drainChangesInto(changes);
        List<Segment> doomed = Stream.concat(doomedEarlier.stream(), segments.takeDoomed().stream())
                .toList();
        Attempt attempt =
                new Attempt(state.appliedIndex(), appliedBytes, changes, mustRewrite, segments.takeUnsynced(), doomed);
        mustRewrite = false;
        underWay = attempt;
        segments.flushThen(() -> save(attempt));
    }

    private void save(Attempt attempt) {
        BackgroundExecutor.Job job = () -> {
            attempt.segments().run(() -> stopped);
            if (attempt.isComplete()) {
                store.replaceWith(attempt.index(), attempt.changes());
            } else {
                store.save(attempt.index(), attempt.changes());
            }
        };
        background.run(job, () -> saved(attempt), this::saveFailed);
    }

    private void saved(Attempt attempt) {
        if (attempt.isComplete()) {
            damage.countRepaired(DamageCounts.Subject.CHECKPOINT);
        }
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
        if (failure instanceof DamagedFileException) {
            // The attempt has synced its segments, and failed only in merging the earlier files.
            rewrite(saved -> {});
            start(requireNonNull(underWay).doomed());
            return;
        }
        if (failure instanceof SyncFailedException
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
        /** An attempt has failed or the threshold has changed, so appends that wait should be looked at again. */
        void progressed();

        void checkpointed(JournalIndex index, List<Segment> noLongerNeeded);

        void failed(Throwable cause);
    }

    private record Attempt(
            JournalIndex index,
            long appliedBytes,
            CheckpointChanges changes,
            boolean isComplete,
            SegmentSync segments,
            List<Segment> doomed) {}

    private record Waiter(long appliedBytes, Consumer<Boolean> done) {}
}
