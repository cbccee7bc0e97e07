package dev.weir.broker.admin;

import dev.weir.broker.catalog.Topology;
import java.util.List;
import java.util.Set;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** Checks the nodes that a client names for a partition. */
public record ReplicaAssignments(Topology topology) {
    public ApiError errorOf(List<Integer> nodeIds) {
        List<Integer> members = topology.members();
        String fault;
        if (members.size() == 1 && !nodeIds.equals(members)) {
            fault = "The cluster's only node is %s, so a partition cannot be assigned to %s."
                    .formatted(members.get(0), nodeIds);
        } else if (nodeIds.isEmpty() || Set.copyOf(nodeIds).size() < nodeIds.size()) {
            fault = "A partition needs at least one node, and each only once, but %s is given.".formatted(nodeIds);
        } else if (!members.containsAll(nodeIds)) {
            fault = "The nodes are %s, so a partition cannot be assigned to %s.".formatted(members, nodeIds);
        } else {
            return ApiError.NONE;
        }
        return new ApiError(Errors.INVALID_REPLICA_ASSIGNMENT, fault);
    }

    void check(List<Integer> nodeIds) throws ItemRefusal {
        ItemRefusal.unlessSuccess(errorOf(nodeIds));
    }
}
