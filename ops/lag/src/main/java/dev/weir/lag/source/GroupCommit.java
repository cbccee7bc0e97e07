package dev.weir.lag.source;

import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A group's place in a partition.
 *
 * @param offset {@link #NONE} if the group reads the topic but has committed nothing here
 * @param committedAtMillis {@link #NONE} if the source does not know
 * @param hasMembers whether consumers are known to have joined the group
 * @param share null unless it is a share group
 */
public record GroupCommit(
        String group,
        TopicPartition partition,
        long offset,
        long committedAtMillis,
        boolean hasMembers,
        @Nullable ShareProgress share) {
    public static final long NONE = -1;

    public GroupCommit(
            String group, TopicPartition partition, long offset, long committedAtMillis, boolean hasMembers) {
        this(group, partition, offset, committedAtMillis, hasMembers, null);
    }

    public static GroupCommit none(String group, TopicPartition partition) {
        return new GroupCommit(group, partition, NONE, NONE, false);
    }

    public boolean exists() {
        return offset >= 0;
    }

    /** The offsets above the commit that are done with, which only a share group has. */
    public long finishedAhead() {
        return share == null ? 0 : (long) share.finished().value();
    }

    /** The offsets that the log has lost and the group was not done with. */
    public long deletedUnread(LogPosition log) {
        ShareProgress.Deliveries deliveries = share == null ? null : share.deliveries();
        return Math.max(0, log.startOffset() - offset - (deliveries == null ? 0 : deliveries.finishedAndDeleted()));
    }

    /** It rises with each record that is finished, also while an earlier one is not. */
    public long progress() {
        return offset + finishedAhead();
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
