package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.util.List;

/** How much of a partition to keep. A negative figure sets no limit. */
public record RetentionPolicy(long maxAgeMillis, long maxBytes) {
    public static final RetentionPolicy FOREVER = new RetentionPolicy(-1, -1);

    /** The start offset after dropping the oldest whole segments that either limit lets go. */
    public long startOffsetOf(PartitionLog partition, LaneTime time) {
        List<Segment> segments = partition.segments();
        long bytes = maxBytes < 0
                ? 0
                : segments.stream().mapToLong(Segment::sizeInBytes).sum();
        long start = partition.startOffset();
        for (Segment segment : segments) {
            bytes -= segment.sizeInBytes();
            if (keeps(segment, bytes, time)) {
                break;
            }
            start = segment.endOffset();
        }
        return start;
    }

    boolean keeps(Segment segment, long bytesAfter, LaneTime time) {
        return time.nowMillis() <= keptUntilMillis(segment, time) && (maxBytes < 0 || bytesAfter < maxBytes);
    }

    /** The last moment at which its age keeps the segment, if nothing more is written to it. */
    long keptUntilMillis(Segment segment, LaneTime time) {
        long newestMillis = segment.agingSince(time);
        return maxAgeMillis < 0 || newestMillis > Long.MAX_VALUE - maxAgeMillis
                ? Long.MAX_VALUE
                : newestMillis + maxAgeMillis;
    }
}
