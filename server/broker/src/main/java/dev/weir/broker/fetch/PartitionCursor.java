package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.log.batch.BatchHeader;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.EpochEnd;
import dev.weir.log.partition.ReadablePartition;
import dev.weir.log.segment.BatchSpan;
import dev.weir.log.transaction.AbortedTransaction;
import java.util.List;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.jspecify.annotations.Nullable;

/** A worker's place in one partition: what the client has been told, and what has been read for this round. */
final class PartitionCursor {
    private FetchTarget target;
    private @Nullable ReadablePartition partition;
    private long toldStartOffset = -1;
    private long toldEndOffset = -1;

    private long startOffset = -1;
    private long stableOffset = -1;
    private long endOffset = -1;
    private IsolationLevel isolation = IsolationLevel.READ_UNCOMMITTED;
    private Errors error = Errors.NONE;
    private @Nullable EpochEnd diverging;
    private FetchedRecords records = new FetchedRecords();
    private long nextOffset;
    private int fileVersion;
    private boolean full;
    private int preferredReplica = ReadReplicas.LEADER;

    PartitionCursor(FetchTarget target) {
        this.target = target;
        nextOffset = target.position().offset();
    }

    FetchTarget target() {
        return target;
    }

    /** Forgets the round so far. With {@code delivered}, the client now knows the offsets last seen here. */
    void rewind(FetchTarget to, boolean delivered) {
        if (delivered) {
            toldStartOffset = error == Errors.NONE ? startOffset : -1;
            toldEndOffset = error == Errors.NONE ? endOffset : -1;
        }
        target = to;
        records.release();
        records = new FetchedRecords();
        nextOffset = to.position().offset();
        error = Errors.NONE;
        diverging = null;
        full = false;
        preferredReplica = ReadReplicas.LEADER;
    }

    /** Looks at the partition as it is now. Returns it if it has more for this round. */
    @Nullable
    ReadablePartition refresh(IsolationLevel level, ReadReplicas replicas) {
        isolation = level;
        FetchPosition position = target.position();
        Errors routeError = target.route().check(position.currentLeaderEpoch());
        if (routeError != Errors.NONE) {
            fail(routeError == Errors.UNKNOWN_TOPIC_OR_PARTITION ? target.key().deletedTopicError() : routeError);
            return null;
        }
        ReadablePartition log = requireNonNull(target.route().readable());
        partition = log;
        fileVersion = log.fileVersion();
        startOffset = log.startOffset();
        stableOffset = log.lastStableOffset();
        endOffset = log.endOffset();
        Lane lane = target.route().lane();
        if (lane.isFollowed() && position.offset() > endOffset) {
            // Only the leader can tell whether this replica is behind, or the offset is wrong.
            fail(Errors.NOT_LEADER_OR_FOLLOWER);
            return null;
        }
        if (position.offset() >= startOffset && position.lastFetchedEpoch() >= 0) {
            checkForDivergence(log, position);
        }
        if (diverging == null && (position.offset() < startOffset || position.offset() > endOffset)) {
            fail(Errors.OFFSET_OUT_OF_RANGE);
        }
        if (!position.rack().isEmpty()
                && target.route().derived() == null
                && !lane.isFollowed()
                && !completesFetch()
                && heldBytes() == 0) {
            preferredReplica = replicas.preferredFor(lane, position.rack());
        }
        return wantsMore() ? log : null;
    }

    boolean wantsMore() {
        return !completesFetch() && !full && nextOffset < visibleEndOffset();
    }

    long visibleEndOffset() {
        return isolation == IsolationLevel.READ_COMMITTED ? stableOffset : endOffset;
    }

    private void checkForDivergence(ReadablePartition log, FetchPosition position) {
        EpochEnd end =
                log.endOfEpoch(position.lastFetchedEpoch(), target.route().leaderEpoch());
        if (end.equals(EpochEnd.UNKNOWN)) {
            fail(Errors.OFFSET_OUT_OF_RANGE);
        } else if (end.epoch() < position.lastFetchedEpoch() || end.endOffset() < position.offset()) {
            diverging = end;
        }
    }

    /** Also drops what was read, since a delete may have passed it. */
    void fail(Errors cause) {
        error = cause;
        records.release();
        records = new FetchedRecords();
    }

    /** Whether the partition has lost the offset that this cursor was last reading from. */
    boolean isBelowLogStart() {
        return partition != null && partition.startOffset() > target.position().offset();
    }

    /** Whether compaction has replaced a segment, or one has left the disk, since the partition was last examined. */
    boolean wasRewritten() {
        return partition != null && partition.fileVersion() != fileVersion;
    }

    /** Whether a delete has cut the first batch since it was read. */
    boolean holdsDeletedRecords() {
        return partition != null && partition.startOffset() > records.firstOffset();
    }

    long startOffset() {
        return startOffset;
    }

    long nextOffset() {
        return nextOffset;
    }

    int remainingBytes() {
        return Math.max(0, target.position().maxBytes() - records.sizeInBytes());
    }

    /** Takes the outcome of a read. The piece is null if nothing fitted. */
    void advance(BatchSpan span, @Nullable RecordChunk piece) {
        if (piece != null) {
            records.add(piece);
        }
        nextOffset = span.nextOffset();
        full = span.cutShort();
    }

    int heldBytes() {
        return records.sizeInBytes();
    }

    /** As in Kafka, a partition with more than fits counts as its whole maximum. */
    int countedBytes() {
        return full ? Math.max(heldBytes(), target.position().maxBytes()) : heldBytes();
    }

    boolean completesFetch() {
        return error != Errors.NONE || diverging != null || preferredReplica != ReadReplicas.LEADER;
    }

    /** Whether compaction has left no record between the client's offset and the end. */
    private boolean foundOnlyAGap() {
        return heldBytes() == 0 && nextOffset > target.position().offset() && nextOffset >= visibleEndOffset();
    }

    boolean mustRespond() {
        return completesFetch()
                || heldBytes() > 0
                || foundOnlyAGap()
                || startOffset != toldStartOffset
                || endOffset != toldEndOffset;
    }

    /** Whether the next round must look here even if the partition does not change. */
    boolean needsAnotherRead() {
        return mustRespond() || target.position().offset() < visibleEndOffset();
    }

    /** Hands the records over. */
    PartitionResult takeResult() {
        if (error != Errors.NONE) {
            return PartitionResult.failed(target.key(), target.rank(), error);
        }
        if (wasRewritten() || isBelowLogStart() || holdsDeletedRecords()) {
            // A worker that polls has not been told.
            rewind(target, false);
        }
        BatchHeader emptyBatch = foundOnlyAGap()
                ? BatchHeader.empty(
                        nextOffset - 1,
                        requireNonNull(partition).epochAt(nextOffset - 1, RecordBatch.NO_PARTITION_LEADER_EPOCH))
                : null;
        FetchedRecords taken = records;
        records = new FetchedRecords();
        List<AbortedTransaction> aborted = isolation == IsolationLevel.READ_COMMITTED && taken.sizeInBytes() > 0
                ? requireNonNull(partition)
                        .aborted()
                        .overlapping(target.position().offset(), nextOffset)
                : List.of();
        return new PartitionResult(
                target.key(),
                target.rank(),
                error,
                startOffset,
                stableOffset,
                endOffset,
                diverging,
                aborted,
                taken,
                emptyBatch,
                preferredReplica);
    }
}
