package dev.weir.broker.group.store;

/**
 * A group's position in one partition.
 *
 * @param retentionMillis what the client asked for, or {@link #DEFAULT_RETENTION}
 * @param arrival rises with each commit that reaches the group, whether or not it is in a transaction
 */
public record CommittedOffset(
        long offset, int leaderEpoch, String metadata, long committedAtMillis, long retentionMillis, long arrival) {
    public static final long DEFAULT_RETENTION = -1;

    public CommittedOffset arrivingAs(long number) {
        return new CommittedOffset(offset, leaderEpoch, metadata, committedAtMillis, retentionMillis, number);
    }
}
