package dev.weir.cluster.placement;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a node should do next about a lane whose replica is damaged, here or elsewhere. */
public enum RepairStep {
    WAIT,
    /** Set the replica aside, and begin an empty one. */
    REBUILD,
    /** Go on without the lane's only other voter, which has stopped for good. */
    GO_ON_ALONE,
    /** Remove the replica that was set aside. */
    DISCARD_DAMAGED_FILES;

    /** The node's own status is null unless its replica runs. */
    public static RepairStep of(
            LaneId lane,
            int self,
            @Nullable ReplicaStatus own,
            @Nullable ReplicaDamage damage,
            boolean hasSetAside,
            ClusterView view) {
        ClusterView.Leader leader = view.leader(lane);
        if (leader == null) {
            return own != null && isTheLastOfTwo(own, self, view) ? GO_ON_ALONE : WAIT;
        }
        if (damage != null) {
            // A leader elsewhere has all that was acknowledged. A replica that still runs waits to lose its vote.
            boolean mayGo = damage.kind() == ReplicaDamage.Kind.OFFLINE
                    || (damage.kind() == ReplicaDamage.Kind.UNMATCHED_SEGMENT && !view.mayVote(self, lane));
            return mayGo && leader.node() != self ? REBUILD : WAIT;
        }
        return hasSetAside && isWhole(lane, self, own, leader.status(), view) ? DISCARD_DAMAGED_FILES : WAIT;
    }

    /** A group of two commits nothing without both, so the one that is left has all that was acknowledged. */
    private static boolean isTheLastOfTwo(ReplicaStatus own, int self, ClusterView view) {
        List<RaftVoter> voters = own.members().voters();
        return own.members().former().isEmpty()
                && voters.size() == 2
                && voters.contains(new RaftVoter(self, own.token()))
                && voters.stream()
                        .anyMatch(voter -> voter.node() != self && hasStoppedForGood(voter, own.lane(), view));
    }

    /** It is damaged, or its node has already begun an empty one. */
    private static boolean hasStoppedForGood(RaftVoter voter, LaneId lane, ClusterView view) {
        ReplicaStatus copy = view.replica(voter.node(), lane);
        return copy == null
                ? view.isDamaged(voter.node(), lane, ReplicaDamage.Kind.OFFLINE)
                : copy.token() != voter.token() && copy.members().equals(RaftVoters.NONE);
    }

    private static boolean isWhole(
            LaneId lane, int self, @Nullable ReplicaStatus own, ReplicaStatus leader, ClusterView view) {
        if (own != null) {
            return own.isSettled()
                    && leader.members().former().isEmpty()
                    && leader.inSync().contains(self)
                    && leader.members().voters().contains(new RaftVoter(self, own.token()));
        }
        LaneRecord wanted = view.layout().lane(lane);
        return wanted != null && !wanted.replicaNodeIds().contains(self) && view.isInPlace(wanted);
    }
}
