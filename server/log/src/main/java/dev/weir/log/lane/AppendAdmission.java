package dev.weir.log.lane;

import dev.weir.log.disk.DiskSpace;
import dev.weir.log.journal.Journal;
import dev.weir.log.journal.JournalSpace;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.SegmentStore;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an append enters the journal now, waits, or is refused. Waiting appends keep their order, and hold
 * their connections' buffers, which is what slows the senders.
 */
final class AppendAdmission {
    /** An index row and a journal frame's header, generously. */
    private static final int OVERHEAD_BYTES = 192;

    /** A block for each of a segment's two files. */
    private static final int FIRST_WRITE_BYTES = 8 * 1024;

    private final Journal journal;
    private final @Nullable JournalSpace journalSpace;
    private final SegmentStore segments;
    private final CheckpointScheduler checkpointer;
    private final DiskSpace space;
    private final LaneLimits limits;

    AppendAdmission(
            Journal journal,
            @Nullable JournalSpace journalSpace,
            SegmentStore segments,
            CheckpointScheduler checkpointer,
            LaneStorage storage) {
        this.journal = journal;
        this.journalSpace = journalSpace;
        this.segments = segments;
        this.checkpointer = checkpointer;
        space = storage.space();
        limits = storage.limits();
    }

    /** The disk space that an append may come to take: once in the journal and once in its segment. */
    static long costOf(AppendRequest request, PartitionLog partition) {
        return 2L * request.batch().remaining() + OVERHEAD_BYTES + (partition.isGathering() ? 0 : FIRST_WRITE_BYTES);
    }

    static long costOfCopy(int bytes) {
        return 2L * bytes + OVERHEAD_BYTES + FIRST_WRITE_BYTES;
    }

    boolean mustWait() {
        boolean behind =
                journal.uncommittedBytes() >= limits.gatherBytes() || segments.isBehind() || checkpointer.isBehind();
        return behind && !isFailing();
    }

    /** On success, the space is promised. */
    boolean admitAppend(long cost) {
        return !isFailing() && (journalCanGrow() || leavesReserve(cost)) && space.tryPromise(cost);
    }

    /** Offset commits and the like are small, so they go on for as long as the journal has room beside its reserve. */
    boolean admitSmallWrite(int bytes) {
        boolean diskHasRoom = !space.isExhausted() && !checkpointer.isFailing() && journalCanGrow();
        return (diskHasRoom || leavesReserve(bytes)) && !isJournalStalled();
    }

    boolean isJournalStalled() {
        return journalSpace != null && journalSpace.isStalled();
    }

    private boolean journalCanGrow() {
        return journalSpace == null || journalSpace.canGrow();
    }

    private boolean leavesReserve(long bytes) {
        return journalSpace != null && journalSpace.prewrittenBytes() - bytes >= limits.reservedJournalBytes();
    }

    private boolean isFailing() {
        return isJournalStalled() || segments.isFailing() || checkpointer.isFailing();
    }
}
