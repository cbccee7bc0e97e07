package dev.weir.cli.consume;

import java.util.Map;
import org.apache.kafka.common.TopicPartition;

/**
 * When reading stops.
 *
 * @param ends the offset at which each partition stops, or empty to follow the topic for ever
 */
record ConsumeLimits(long count, Map<TopicPartition, Long> ends) {
    boolean stopsAtEnd() {
        return !ends.isEmpty();
    }

    /** A partition added since the ends were read had nothing in it then. */
    long end(TopicPartition partition) {
        return stopsAtEnd() ? ends.getOrDefault(partition, 0L) : Long.MAX_VALUE;
    }
}
