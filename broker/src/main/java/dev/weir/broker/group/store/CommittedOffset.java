package dev.weir.broker.group.store;

/**
 * A group's position in one partition.
 *
 * @param retentionMillis what the client asked for, or {@link #DEFAULT_RETENTION}
 */
public record CommittedOffset(
        long offset, int leaderEpoch, String metadata, long committedAtMillis, long retentionMillis) {
    public static final long DEFAULT_RETENTION = -1;
}
