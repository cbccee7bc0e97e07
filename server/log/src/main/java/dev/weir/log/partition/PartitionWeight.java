package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;

/**
 * What a partition asks of the node that leads it.
 *
 * @param bytesPerSecond as produced to the segments that were written in the last ten minutes
 */
public record PartitionWeight(long sizeBytes, long bytesPerSecond) {
    public static final PartitionWeight NONE = new PartitionWeight(0, 0);

    private static final long RECENT_MILLIS = 600_000;
    private static final long SHORTEST_MILLIS = 60_000;

    public static PartitionWeight of(PartitionLog partition, LaneTime time) {
        long size = 0;
        long recent = 0;
        long millis = SHORTEST_MILLIS;
        for (Segment segment : partition.segments) {
            size += segment.sizeInBytes();
            if (time.nowMillis() - time.onPresentClock(segment.lastAppendMillis()) < RECENT_MILLIS) {
                recent += segment.sizeInBytes();
                millis = Math.max(millis, segment.openMillis(time));
            }
        }
        return new PartitionWeight(size, recent * 1000 / millis);
    }
}
