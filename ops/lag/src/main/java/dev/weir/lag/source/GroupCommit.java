package dev.weir.lag.source;

import org.apache.kafka.common.TopicPartition;

/**
 * A group's place in a partition.
 *
 * @param offset {@link #NONE} if the group reads the topic but has committed nothing here
 * @param committedAtMillis {@link #NONE} if the source does not know
 * @param hasMembers whether consumers are known to have joined the group
 */
public record GroupCommit(
        String group, TopicPartition partition, long offset, long committedAtMillis, boolean hasMembers) {
    public static final long NONE = -1;

    public static GroupCommit none(String group, TopicPartition partition) {
        return new GroupCommit(group, partition, NONE, NONE, false);
    }

    public boolean exists() {
        return offset >= 0;
    }

    /** Where its backlog begins, once that is raised to the start of the log. With no commit, it could read everything. */
    public long backlogOffset() {
        return Math.max(0, offset);
    }

    /** Whether there is anything to look for in the log. */
    public boolean needsBacklogIn(LogPosition log) {
        return exists() || log.endOffset() > log.startOffset();
    }
}
