package dev.weir.lag.source;

import org.apache.kafka.common.TopicPartition;

/**
 * A group's place in a partition.
 *
 * @param offset {@link #NONE} if the group reads the topic but has committed nothing here
 * @param committedAtMillis {@link #NONE} if the source does not know
 */
public record GroupCommit(String group, TopicPartition partition, long offset, long committedAtMillis) {
    public static final long NONE = -1;

    public static GroupCommit none(String group, TopicPartition partition) {
        return new GroupCommit(group, partition, NONE, NONE);
    }

    public boolean exists() {
        return offset >= 0;
    }
}
