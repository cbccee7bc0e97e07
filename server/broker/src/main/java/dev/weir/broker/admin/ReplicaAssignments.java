package dev.weir.broker.admin;

import dev.weir.broker.catalog.Topology;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;

/** Checks the nodes that a client names for a partition. Lanes are placed and not partitions, so it must name all. */
record ReplicaAssignments(Topology topology) {
    void check(List<Integer> nodeIds) throws ItemRefusal {
        List<Integer> members = topology.members();
        if (!nodeIds.stream().sorted().toList().equals(members)) {
            throw new ItemRefusal(
                    Errors.INVALID_REPLICA_ASSIGNMENT,
                    members.size() == 1
                            ? "The cluster's only node is %s, so a partition cannot be assigned to %s."
                                    .formatted(members.get(0), nodeIds)
                            : "Weir chooses the nodes of a partition. Give a replication factor, or name all of %s."
                                    .formatted(members));
        }
    }
}
