package dev.weir.broker.lag;

import dev.weir.lag.Amount;
import dev.weir.lag.source.Backlog;
import dev.weir.log.batch.TimedOffset;
import dev.weir.log.partition.Survey;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What was found beside the commits in one partition. It reads no clock, so it holds until the partition changes. */
final class Findings {
    private final Bounds bounds;
    private final Map<Long, Place> places = new HashMap<>(2);
    private final long newestTimestamp;

    private record Place(long lastReadTimestamp, @Nullable Unread unread) {}

    private record Unread(long records, long firstTimestamp, long firstAppendMillis, Survey.Lease lease) {}

    /** Blocks. */
    Findings(Bounds bounds, Survey survey, Set<Long> commits) throws IOException {
        this.bounds = bounds;
        boolean anyUnread = false;
        Long[] rising = commits.toArray(new Long[0]);
        Arrays.sort(rising);
        for (long commit : rising) {
            long lastRead = timestampOf(survey.lastBefore(commit));
            Unread unread = survey.backlogFrom(commit)
                    .map(found -> new Unread(
                            found.records(),
                            found.first().timestamp(),
                            found.firstAppendMillis(),
                            survey.leaseOf(found.first())))
                    .orElse(null);
            places.put(commit, new Place(lastRead, unread));
            anyUnread |= unread != null;
        }
        newestTimestamp = anyUnread ? timestampOf(survey.lastBefore(bounds.stable())) : Backlog.UNKNOWN;
    }

    private static long timestampOf(Optional<TimedOffset> record) {
        return record.map(TimedOffset::timestamp).orElse(Backlog.UNKNOWN);
    }

    boolean holdFor(Bounds current, Set<Long> commits) {
        return bounds.equals(current) && places.keySet().containsAll(commits);
    }

    Map<Long, Backlog> backlogs(long nowMillis) {
        Map<Long, Backlog> backlogs = new HashMap<>(2 * places.size());
        places.forEach((commit, place) -> backlogs.put(commit, backlogOf(place, nowMillis)));
        return backlogs;
    }

    private Backlog backlogOf(Place place, long nowMillis) {
        Unread unread = place.unread();
        if (unread == null) {
            return Backlog.empty(place.lastReadTimestamp());
        }
        Survey.Lease lease = unread.lease();
        double bytesPerOffset = (double) bounds.bytes() / (bounds.end() - bounds.start());
        return new Backlog(
                Amount.exact((double) unread.records()),
                place.lastReadTimestamp(),
                unread.firstTimestamp(),
                newestTimestamp,
                Amount.between(unread.firstAppendMillis(), nowMillis),
                null,
                new Backlog.Expiry(
                        lease.untilMillis() == Long.MAX_VALUE ? null : Amount.between(nowMillis, lease.untilMillis()),
                        lease.bytesToGo() == Long.MAX_VALUE ? null : lease.bytesToGo() / bytesPerOffset));
    }
}
