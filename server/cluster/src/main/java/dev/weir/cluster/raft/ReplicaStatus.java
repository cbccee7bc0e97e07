package dev.weir.cluster.raft;

import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import java.util.List;

/**
 * What a node knows of its copy of a lane.
 *
 * @param leads whether it serves the lane, in this term
 * @param members as its journal has them. While a leader waits for newcomers to catch up, those count as the former voters
 * @param inSync if it leads, the nodes whose voters keep up with it
 * @param isSettled whether it has applied nearly all that it knows to be committed
 * @param hasRoom whether its disk is above the floor
 * @param wantedBytes the size of the snapshot that it is copying, or 0
 */
public record ReplicaStatus(
        LaneId lane,
        int token,
        int term,
        boolean leads,
        RaftVoters members,
        List<Integer> inSync,
        boolean isSettled,
        boolean hasRoom,
        long copiedBytes,
        long wantedBytes) {
    /** Far more elections than a lane has in its life. */
    public static final int TERMS_PER_FOUNDING = 1_000_000;

    /** How often the lane had been founded anew when this copy's history began. */
    public int founding() {
        return term / TERMS_PER_FOUNDING;
    }

    /** Whether no leader has filled it yet. */
    public boolean isEmpty() {
        return members.equals(RaftVoters.NONE);
    }
}
