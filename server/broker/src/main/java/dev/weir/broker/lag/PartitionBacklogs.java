package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

import dev.weir.lag.FigureValue;
import dev.weir.lag.source.CommitBacklog;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.partition.BacklogSearch;
import dev.weir.log.partition.UnreadRecords;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What was found beside the commits in one partition. It holds until the partition changes, whatever the time. */
record PartitionBacklogs(PartitionBounds bounds, Map<Long, Found> byCommit, long newestTimestamp) {
    /** The last two are null if nothing is left to read. */
    record Found(long lastReadTimestamp, @Nullable UnreadRecords unread, BacklogSearch.@Nullable Validity validity) {}

    /** Blocks. */
    static PartitionBacklogs search(PartitionBounds bounds, BacklogSearch search, Set<Long> commits)
            throws IOException {
        Map<Long, Found> byCommit = new HashMap<>();
        for (long commit : new TreeSet<>(commits)) {
            long lastRead = timestampOf(search.lastBefore(commit));
            UnreadRecords unread = search.backlogFrom(commit).orElse(null);
            byCommit.put(
                    commit, new Found(lastRead, unread, unread == null ? null : search.validityOf(unread.first())));
        }
        boolean anyUnread = byCommit.values().stream().anyMatch(found -> found.unread() != null);
        return new PartitionBacklogs(
                bounds,
                Map.copyOf(byCommit),
                anyUnread ? timestampOf(search.lastBefore(bounds.stable())) : CommitBacklog.UNKNOWN);
    }

    private static long timestampOf(Optional<TimedOffset> record) {
        return record.map(TimedOffset::timestamp).orElse(CommitBacklog.UNKNOWN);
    }

    boolean areValidFor(PartitionBounds current, Set<Long> commits) {
        return bounds.equals(current) && byCommit.keySet().containsAll(commits);
    }

    /** For one of the commits that were searched for. */
    CommitBacklog backlogAt(long commit, long nowMillis) {
        Found found = requireNonNull(byCommit.get(commit));
        UnreadRecords unread = found.unread();
        long emptyUntil = commit < bounds.start()
                ? 0
                : unread == null ? bounds.stable() : unread.first().offset();
        if (unread == null) {
            return CommitBacklog.empty(found.lastReadTimestamp(), emptyUntil);
        }
        BacklogSearch.Validity validity = requireNonNull(found.validity());
        double bytesPerOffset = (double) bounds.bytes() / (bounds.end() - bounds.start());
        return new CommitBacklog(
                FigureValue.exact((double) unread.records()),
                found.lastReadTimestamp(),
                unread.first().timestamp(),
                newestTimestamp,
                FigureValue.between(unread.firstAppendMillis(), nowMillis),
                null,
                new CommitBacklog.Expiry(
                        validity.untilMillis() == Long.MAX_VALUE
                                ? null
                                : FigureValue.between(nowMillis, validity.untilMillis()),
                        validity.bytesToGo() == Long.MAX_VALUE ? null : validity.bytesToGo() / bytesPerOffset),
                emptyUntil);
    }
}
