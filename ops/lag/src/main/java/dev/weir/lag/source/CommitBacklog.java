package dev.weir.lag.source;

import dev.weir.lag.FigureValue;
import org.jspecify.annotations.Nullable;

/**
 * What lies on either side of a commit. Only records that a {@code read_committed} reader gets count here. A timestamp
 * is {@link #UNKNOWN} if there is no such record, it could not be read, or it has none.
 *
 * @param waitSeconds an estimate, if it owes anything to a producer's clock
 * @param timeLagGuess stands in where a timestamp is unknown
 * @param emptyUntilOffset no offset from the commit up to this one is a record or can become one. It is 0 if some of those
 *     are deleted already
 */
public record CommitBacklog(
        FigureValue records,
        long lastReadTimestamp,
        long firstUnreadTimestamp,
        long newestTimestamp,
        @Nullable FigureValue waitSeconds,
        @Nullable FigureValue timeLagGuess,
        Expiry expiry,
        long emptyUntilOffset) {
    public static final long UNKNOWN = -1;

    public static CommitBacklog empty(long lastReadTimestamp, long emptyUntilOffset) {
        return new CommitBacklog(
                FigureValue.ZERO, lastReadTimestamp, UNKNOWN, UNKNOWN, null, null, Expiry.NEVER, emptyUntilOffset);
    }

    /**
     * When retention takes the first unread record. Null stands for a limit that is not set or not known.
     *
     * @param seconds by the limit on age
     * @param recordsToGo how many more records may be written before the limit on size does
     */
    public record Expiry(
            @Nullable FigureValue seconds, @Nullable Double recordsToGo) {
        public static final Expiry NEVER = new Expiry(null, null);
    }
}
