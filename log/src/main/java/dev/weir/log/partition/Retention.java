package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import java.util.List;

/** How much of a partition to keep. A negative figure sets no limit. */
public record Retention(long maxAgeMillis, long maxBytes) {
    public static final Retention FOREVER = new Retention(-1, -1);

    /** The start offset after dropping the oldest whole segments that either limit lets go. */
    public long startOffsetOf(Partition partition, long nowMillis) {
        List<Segment> segments = partition.segments();
        long bytes = maxBytes < 0
                ? 0
                : segments.stream().mapToLong(Segment::sizeInBytes).sum();
        long start = partition.startOffset();
        for (Segment segment : segments) {
            bytes -= segment.sizeInBytes();
            if (keeps(segment, bytes, nowMillis)) {
                break;
            }
            start = segment.endOffset();
        }
        return start;
    }

    boolean keeps(Segment segment, long bytesAfter, long nowMillis) {
        return nowMillis <= keptUntilMillis(segment) && (maxBytes < 0 || bytesAfter < maxBytes);
    }

    /** The last moment at which its age keeps the segment, if nothing more is written to it. */
    long keptUntilMillis(Segment segment) {
        long newestMillis = segment.newestMillis();
        return maxAgeMillis < 0 || newestMillis > Long.MAX_VALUE - maxAgeMillis
                ? Long.MAX_VALUE
                : newestMillis + maxAgeMillis;
    }
}
