package dev.weir.log.segment;

import dev.weir.log.PartitionId;

/**
 * One stay of a partition in a lane. Its number is in the names of the segments, so a partition that comes back never
 * meets the files or objects that it left behind.
 *
 * @param number 0 in the lane where the partition began, and otherwise the journal index at which its copy began
 */
public record Stay(PartitionId partition, long number) {
    public static Stay first(PartitionId partition) {
        return new Stay(partition, 0);
    }
}
