package dev.weir.broker.admin;

import java.util.List;
import org.apache.kafka.common.protocol.Errors;

/** Checks the nodes that a client names for a partition. Only this node can be right. */
record ReplicaAssignments(int nodeId) {
    void check(List<Integer> nodeIds) throws Refusal {
        if (!nodeIds.equals(List.of(nodeId))) {
            throw new Refusal(
                    Errors.INVALID_REPLICA_ASSIGNMENT,
                    "The cluster's only node is %s, so a partition cannot be assigned to %s."
                            .formatted(nodeId, nodeIds));
        }
    }
}
