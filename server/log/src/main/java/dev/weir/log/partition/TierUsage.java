package dev.weir.log.partition;

import dev.weir.log.segment.Segment;

/**
 * Where a partition's bytes are. An uploaded segment that is still on the disk counts on both sides.
 *
 * @param backlogBytes in closed segments that are not uploaded
 */
public record TierUsage(long localBytes, long remoteBytes, long backlogBytes) {
    public static TierUsage of(PartitionLog partition) {
        long local = 0;
        long remote = 0;
        for (Segment segment : partition.segments()) {
            local += segment.isLocal() ? segment.sizeInBytes() : 0;
            remote += segment.isUploaded() ? segment.sizeInBytes() : 0;
        }
        long backlog = partition.awaitingUpload().stream()
                .mapToLong(Segment::sizeInBytes)
                .sum();
        return new TierUsage(local, remote, backlog);
    }

    public TierUsage plus(TierUsage other) {
        return new TierUsage(
                localBytes + other.localBytes, remoteBytes + other.remoteBytes, backlogBytes + other.backlogBytes);
    }
}
