package dev.weir.broker.share.link;

import dev.weir.log.PartitionId;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a share group's coordinator asks of some of the group's partitions.
 *
 * @param number higher than that of every earlier order that it must prevail over
 * @param partitions each with the value that the kind names
 */
public record ShareOrder(Kind kind, String groupId, long number, Map<PartitionId, Long> partitions) {
    /** The names go over the wire. */
    public enum Kind {
        DESCRIBE,
        /** Where the group has no state, it begins at the offset that ListOffsets gives for the value. */
        INITIALIZE,
        /** The group begins afresh at the offset. */
        RESET,
        REMOVE
    }

    /** For the kinds that take no values. */
    public static Map<PartitionId, Long> withoutValues(Stream<PartitionId> partitions) {
        return partitions.distinct().collect(Collectors.toMap(partition -> partition, unused -> 0L));
    }

    public ShareOrder onlyFor(Map<PartitionId, Long> part) {
        return new ShareOrder(kind, groupId, number, part);
    }
}
