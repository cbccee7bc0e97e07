package dev.weir.cluster.raft;

import java.util.Comparator;

/**
 * The last entry that a replica has, committed or not.
 *
 * @param writtenMillis the time of the last entry that has one, or 0 if that is not known
 */
public record JournalEnd(int term, long index, long writtenMillis) {
    /** As Raft's elections compare logs. */
    public static final Comparator<JournalEnd> ORDER =
            Comparator.comparingInt(JournalEnd::term).thenComparingLong(JournalEnd::index);
}
