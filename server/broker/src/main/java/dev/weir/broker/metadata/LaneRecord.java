package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;
import java.util.Set;

/**
 * What a lane is for, and where its replicas should be.
 *
 * @param replicaNodeIds the first is the one that should lead
 * @param founding whether the first node is to create it, and nothing may use it until all have it
 * @param firstTerm above any term of an earlier lane of this number, which clients may remember
 * @param pinned whether it is for partitions that were assigned to these very nodes
 * @param retiring whether it takes no more partitions, and is to be removed
 */
public record LaneRecord(
        LaneId id,
        Role role,
        int replicationFactor,
        List<Integer> replicaNodeIds,
        boolean founding,
        int firstTerm,
        boolean pinned,
        boolean retiring) {
    /** Each replica of a lane costs its node threads and journal files. */
    public static final int MOST_PINNED_ON_A_NODE = 128;

    public LaneRecord {
        replicaNodeIds = List.copyOf(replicaNodeIds);
    }

    public LaneRecord(
            LaneId id,
            Role role,
            int replicationFactor,
            List<Integer> replicaNodeIds,
            boolean founding,
            int firstTerm) {
        this(id, role, replicationFactor, replicaNodeIds, founding, firstTerm, false, false);
    }

    /** Whether Weir spreads it over the nodes, and partitions over it. */
    public boolean isStanding() {
        return !pinned && !retiring;
    }

    public LaneRecord placedOn(List<Integer> nodeIds) {
        return new LaneRecord(id, role, nodeIds.size(), nodeIds, founding, firstTerm, pinned, retiring);
    }

    public boolean isOnInAnyOrder(List<Integer> nodeIds) {
        return Set.copyOf(replicaNodeIds).equals(Set.copyOf(nodeIds));
    }

    public LaneRecord pinnedTo(List<Integer> nodeIds) {
        return new LaneRecord(id, role, nodeIds.size(), nodeIds, founding, firstTerm, true, retiring);
    }

    public LaneRecord withFounding(boolean isFounding, int newFirstTerm) {
        return new LaneRecord(id, role, replicationFactor, replicaNodeIds, isFounding, newFirstTerm, pinned, retiring);
    }

    public LaneRecord withRetiring(boolean isRetiring) {
        return new LaneRecord(id, role, replicationFactor, replicaNodeIds, founding, firstTerm, pinned, isRetiring);
    }

    public enum Role {
        METADATA(0),
        COORDINATOR(1),
        DATA(2);

        final byte code;

        Role(int code) {
            this.code = (byte) code;
        }
    }
}
