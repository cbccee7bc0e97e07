package dev.weir.cluster.raft;

import dev.weir.log.LaneId;
import dev.weir.log.RaftVoters;
import java.util.List;

/**
 * What a node knows of its copy of a lane.
 *
 * @param leads whether it serves the lane, in this term
 * @param members as its journal has them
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
        long wantedBytes) {}
