package dev.weir.broker.lag;

import static java.util.Objects.requireNonNull;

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
    private final Map<Long, Place> places;
    private final long newestTimestamp;

    private record Place(long lastReadTimestamp, @Nullable Unread unread) {}

    private record Unread(long records, long firstTimestamp, long firstAppendMillis, Survey.Lease lease) {}

    /** Blocks. */
    Findings(Bounds bounds, Survey survey, Set<Long> commits) throws IOException {
        this.bounds = bounds;
        Map<Long, Place> found = new HashMap<>(2 * commits.size());
        boolean anyUnread = false;
        Long[] rising = commits.toArray(new Long[0]);
        Arrays.sort(rising);
        for (Long commit : rising) {
            long lastRead = timestampOf(survey.lastBefore(commit));
            Unread unread = survey.backlogFrom(commit)
                    .map(backlog -> new Unread(
                            backlog.records(),
                            backlog.first().timestamp(),
                            backlog.firstAppendMillis(),
                            survey.leaseOf(backlog.first())))
                    .orElse(null);
            found.put(commit, new Place(lastRead, unread));
            anyUnread |= unread != null;
        }
        places = Map.copyOf(found);
        newestTimestamp = anyUnread ? timestampOf(survey.lastBefore(bounds.stable())) : Backlog.UNKNOWN;
    }

    private static long timestampOf(Optional<TimedOffset> record) {
        return record.map(TimedOffset::timestamp).orElse(Backlog.UNKNOWN);
    }

    boolean holdFor(Bounds current, Set<Long> commits) {
        return bounds.equals(current) && commits.stream().allMatch(places::containsKey);
    }

    Backlog backlogAt(long commit, long nowMillis) {
        Place place = requireNonNull(places.get(commit));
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
