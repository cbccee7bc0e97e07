package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;

/**
 * What a lane is for, and where its replicas should be.
 *
 * @param replicaNodeIds the first is the one that should lead
 * @param founding whether the first node is to create it, and nothing may use it until all have it
 * @param firstTerm above any term of an earlier lane of this number, which clients may remember
 */
public record LaneRecord(
        LaneId id, Role role, int replicationFactor, List<Integer> replicaNodeIds, boolean founding, int firstTerm) {
    public LaneRecord {
        replicaNodeIds = List.copyOf(replicaNodeIds);
    }

    public LaneRecord placedOn(List<Integer> nodeIds) {
        return new LaneRecord(id, role, nodeIds.size(), nodeIds, founding, firstTerm);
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
