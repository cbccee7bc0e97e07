package dev.weir.log.lane;

import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalSpace;
import dev.weir.log.loop.Loop;
import dev.weir.log.segment.SegmentStore;
import org.jspecify.annotations.Nullable;

/** What a lane does each second: retries, measuring the disk, and giving journal space back when it is not needed. */
final class LaneMaintenance {
    private static final long TICK_MILLIS = 1000;
    private static final int TICKS_UNTIL_QUIET = 2;

    /** Journal files are slow to make again, so they outlast the pauses of a bursty load. */
    private static final int TICKS_UNTIL_IDLE = 60;

    private final Loop loop;
    private final LaneStorage storage;
    private final Journal journal;
    private final @Nullable JournalSpace journalSpace;
    private final SegmentStore segments;
    private final CheckpointScheduler checkpointer;
    private final Runnable onTick;
    private Loop.@Nullable Alarm nextTick;
    private long ticksSinceAppend;
    private long ticksSinceDelete = TICKS_UNTIL_IDLE;
    private boolean refused;

    LaneMaintenance(
            Loop loop,
            LaneStorage storage,
            Journal journal,
            @Nullable JournalSpace journalSpace,
            SegmentStore segments,
            CheckpointScheduler checkpointer,
            Runnable onTick) {
        this.onTick = onTick;
        this.loop = loop;
        this.storage = storage;
        this.journal = journal;
        this.journalSpace = journalSpace;
        this.segments = segments;
        this.checkpointer = checkpointer;
    }

    void start() {
        nextTick = loop.schedule(TICK_MILLIS, this::tick);
    }

    void stop() {
        if (nextTick != null) {
            nextTick.cancel();
        }
    }

    void appended() {
        ticksSinceAppend = 0;
    }

    void refusedForSpace() {
        refused = true;
    }

    private void tick() {
        start();
        boolean quiet = ++ticksSinceAppend > TICKS_UNTIL_QUIET;
        // Whoever deleted records expects their space back, and the journal holds copies of them.
        ticksSinceDelete = segments.takeRetirements() ? 0 : ticksSinceDelete + 1;
        boolean shrink =
                refused || (quiet && ticksSinceDelete <= TICKS_UNTIL_IDLE) || ticksSinceAppend > TICKS_UNTIL_IDLE;
        if (refused || !quiet) {
            storage.threads().execute(storage.space()::measure);
        }
        if (refused || (shrink && checkpointWouldFreeJournal())) {
            // This also settles the space that is promised.
            checkpointer.startIfAnythingChanged();
        }
        refused = false;
        onTick.run();
        journal.tick(shrink);
        segments.tick(quiet);
        checkpointer.tick();
    }

    private boolean checkpointWouldFreeJournal() {
        return journalSpace != null
                && journalSpace.retainedBytes()
                        > 2L * storage.limits().journal().freshFileBytes();
    }
}
