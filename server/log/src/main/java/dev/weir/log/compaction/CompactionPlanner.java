package dev.weir.log.compaction;

import dev.weir.log.partition.CompactionProgress;
import dev.weir.log.partition.CompactionScope;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.time.LaneTime;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What compaction owes one partition at one moment. Runs on its loop, and touches no file. */
public record CompactionPlanner(PartitionLog partition, CompactionPolicy policy, LaneTime time) {

    /** Whether the active segment is old enough to be closed without waiting for another append. */
    public boolean mustRoll() {
        List<Segment> segments = partition.segments();
        if (segments.isEmpty()) {
            return false;
        }
        Segment active = segments.get(segments.size() - 1);
        long maxAgeMillis = Math.min(partition.rollPolicy().maxAgeMillis(), policy.maxLagMillis());
        return !active.isSealed() && active.openMillis(time) >= maxAgeMillis;
    }

    public boolean isDue() {
        return dirtyEndIfDue() > dirtyStart()
                || horizon() > Math.max(partition.startOffset(), progress().firstExpiringOffset());
    }

    /** Call it only when a pass is due. The pass holds at most this many bytes of keys. */
    public CompactionPass newPass(SegmentStore store, int maxKeyBytes, BooleanSupplier cancelled) {
        return new CompactionPass(plan(), store, maxKeyBytes, cancelled);
    }

    private CompactionPlan plan() {
        var scope = new CompactionScope(partition.startOffset(), dirtyStart(), dirtyEndIfDue(), horizon());
        // New keys may supersede records anywhere, but the place of expired tombstones is known.
        boolean hasNewKeys = scope.keysTo() > scope.keysFrom();
        long from = hasNewKeys ? scope.startOffset() : progress().firstExpiringOffset();
        long to = hasNewKeys ? scope.keysTo() : scope.horizon();
        List<CompactionInput> sources = partition.segments().stream()
                .filter(segment -> segment.endOffset() > from && segment.baseOffset() < to)
                .map(CompactionInput::of)
                .toList();
        return new CompactionPlan(
                partition.stay(),
                scope,
                sources,
                partition.aborted(),
                partition.rollPolicy().maxBytes(),
                policy.maxMergeMillis());
    }

    private CompactionProgress progress() {
        return partition.compaction();
    }

    /** The last record that a reader can get stays, as in Kafka. Some clients find the end of a log in no other way. */
    private long horizon() {
        long lastOffset = Math.max(0, partition.lastStableOffset() - 1);
        return Math.min(lastOffset, progress().horizon(time, policy.deleteRetentionMillis()));
    }

    private long dirtyStart() {
        return Math.max(partition.startOffset(), progress().cleanOffset());
    }

    /** The end of the dirty segments that may be compacted, or their start if that can wait. */
    private long dirtyEndIfDue() {
        long start = dirtyStart();
        long end = start;
        long cleanBytes = 0;
        long dirtyBytes = 0;
        boolean overdue = false;
        List<Segment> segments = start < partition.lastStableOffset() ? partition.segments() : List.of();
        for (Segment segment : segments) {
            if (segment.endOffset() <= start) {
                cleanBytes += segment.sizeInBytes();
            } else if (mayCompact(segment)) {
                dirtyBytes += segment.sizeInBytes();
                overdue |= segment.openMillis(time) >= policy.maxLagMillis();
                end = segment.endOffset();
            } else {
                break;
            }
        }
        return overdue || dirtyBytes > policy.minDirtyRatio() * (double) (cleanBytes + dirtyBytes) ? end : start;
    }

    private boolean mayCompact(Segment segment) {
        return (segment.isSealed() || segment.endOffset() < partition.endOffset())
                && segment.endOffset() <= partition.lastStableOffset()
                && (policy.minLagMillis() == 0 || time.nowMillis() - segment.agingSince(time) >= policy.minLagMillis());
    }
}
