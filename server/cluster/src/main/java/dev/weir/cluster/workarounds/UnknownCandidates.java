package dev.weir.cluster.workarounds;

import com.alipay.sofa.jraft.entity.LogId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;

/**
 * JRaft refuses a pre-vote to a candidate that is not among the voters in its own log. But a member may be counted on before
 * it has the entries that name the others: as a newcomer, or while it lags through a change. Were the leader to go then, the
 * lane would never elect another.
 */
public final class UnknownCandidates {
    private UnknownCandidates() {}

    /**
     * Whether to grant a pre-vote that JRaft has refused. It binds nobody, and the vote itself is JRaft's. A voter that was removed
     * and has not heard so is never ahead of those that remain, so it still cannot disturb them.
     */
    public static boolean deservesPreVote(
            RaftVoter candidate, LogId candidatesLast, RaftVoters known, LogId ownLast, LeaderLease lease) {
        return !known.voters().contains(candidate)
                && !known.former().contains(candidate)
                && candidatesLast.compareTo(ownLast) > 0
                && !lease.hasLiveLeader();
    }
}
