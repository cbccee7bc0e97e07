package dev.weir.console.kafka;

import org.apache.kafka.common.TopicPartition;

/** The offsets [start, end) that a partition holds. */
public record PartitionOffsets(TopicPartition partition, long start, long end) {
    public long clamp(long offset) {
        return Math.max(start, Math.min(end, offset));
    }

    /** Without what lies before the offset. */
    PartitionOffsets from(long offset) {
        return new PartitionOffsets(partition, clamp(offset), end);
    }
}
