package dev.weir.consumer;

import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** The next record of a partition expands too far. Each poll throws this, until the partition is paused or moved on. */
public final class OversizedRecordException extends KafkaException {
    private static final long serialVersionUID = 1;

    private final TopicPartition partition;

    OversizedRecordException(TopicPartition partition, long offset, long bytes, int limitBytes) {
        super("The record of %s/%d at %d expands to %d bytes, and the limit is %d"
                .formatted(partition.topic(), partition.partition(), offset, bytes, limitBytes));
        this.partition = partition;
    }

    public TopicPartition partition() {
        return partition;
    }
}
