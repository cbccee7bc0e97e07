package dev.weir.cluster.workarounds;

import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Lets a leader answer reads from memory. A member that has heard from a leader helps elect no other for a while, so
 * once a majority has answered, the leader knows for a little less than that while that it is the only one. JRaft's
 * own lease is checked only now and then, and a restarted or late voter does not honour it. Safe to use from any thread.
 */
public final class LeaderLease {
    private static final long NEVER = Long.MIN_VALUE;

    private final RaftVoter self;
    private final Supplier<RaftVoters> members;
    private final LongSupplier clock;
    private final long origin;
    private final long promiseNanos;
    private final long holdNanos;

    private final Map<RaftVoter, Long> askedAt = new HashMap<>();
    private long ledTerm;
    private long surrenderedTerm;
    private volatile long validUntil = NEVER;

    private @Nullable RaftVoter leader;
    private long heardAt;
    private long highestTerm;
    private long invitedTerm;

    /** A member that starts counts as having just heard from a leader, since it may have before it stopped. */
    public LeaderLease(RaftVoter self, Supplier<RaftVoters> members, Duration electionTimeout, LongSupplier clock) {
        this.self = self;
        this.members = members;
        this.clock = clock;
        origin = clock.getAsLong();
        promiseNanos = electionTimeout.toNanos() * 9 / 10;
        holdNanos = electionTimeout.toNanos() * 8 / 10;
    }

    public long now() {
        return clock.getAsLong() - origin;
    }

    public boolean isHeld() {
        return now() < validUntil || isAlone();
    }

    private boolean isAlone() {
        RaftVoters current = members.get();
        return current.former().isEmpty() && current.voters().equals(List.of(self));
    }

    /** A member has answered, in this term, a request that was sent at that time. */
    public synchronized void answered(RaftVoter member, long term, long sentAt) {
        if (term > ledTerm) {
            ledTerm = term;
            askedAt.clear();
        }
        if (term == ledTerm && term > surrenderedTerm) {
            askedAt.merge(member, sentAt, Math::max);
            RaftVoters current = members.get();
            long since = Math.min(majorityAskedAt(current.voters()), majorityAskedAt(current.former()));
            validUntil = since == NEVER ? NEVER : Math.min(since, now()) + holdNanos;
        }
    }

    private long majorityAskedAt(List<RaftVoter> voters) {
        long[] times = new long[voters.size()];
        Arrays.setAll(
                times, i -> voters.get(i).equals(self) ? Long.MAX_VALUE : askedAt.getOrDefault(voters.get(i), NEVER));
        Arrays.sort(times);
        return times.length == 0 ? Long.MAX_VALUE : times[(times.length - 1) / 2];
    }

    /** Call it before inviting a successor, whose voters will not wait. */
    public synchronized void surrender(long term) {
        surrenderedTerm = Math.max(surrenderedTerm, term);
        validUntil = NEVER;
    }

    /** Returns false if this member is about to vote in a later term, so that the leader must not count on it. */
    public synchronized boolean heardFrom(RaftVoter sender, long term) {
        if (term < highestTerm) {
            return false;
        }
        highestTerm = term;
        leader = sender;
        heardAt = now();
        return true;
    }

    synchronized boolean hasLiveLeader() {
        return now() < validUntil || now() - heardAt < promiseNanos;
    }

    /** The leader of this term has asked this member to succeed it. */
    public synchronized void invited(long term) {
        invitedTerm = term + 1;
    }

    public synchronized boolean isInvitedFor(long term) {
        return term == invitedTerm;
    }

    /** Whether this member may go on to vote for the candidate, or to ask for votes if that is itself. */
    public synchronized boolean allowsElecting(RaftVoter candidate, long term, boolean invited) {
        boolean leads = now() < validUntil && !candidate.equals(self);
        if (!invited && (leads || (!candidate.equals(leader) && now() - heardAt < promiseNanos))) {
            return false;
        }
        highestTerm = Math.max(highestTerm, term);
        return true;
    }
}
