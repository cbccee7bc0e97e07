package dev.weir.broker.metadata;

import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/**
 * The data lanes that partitions may go to.
 *
 * @param factors the replication factor of every lane
 * @param layout empty on a lone node
 */
record LaneChoice(Map<LaneId, Integer> factors, List<LaneId> online, ClusterLayout layout) {
    int nodes() {
        return layout.nodes().isEmpty() ? 1 : layout.hosts().size();
    }

    /** Those that Weir may choose by itself. */
    List<LaneId> onlineWith(int factor) {
        return online.stream()
                .filter(lane -> factorOf(lane) == factor)
                .filter(id -> {
                    LaneRecord lane = layout.lane(id);
                    return lane == null || lane.isStanding();
                })
                .toList();
    }

    int factorOf(LaneId lane) {
        return factors.getOrDefault(lane, 1);
    }

    boolean takesPartitions(LaneId id) {
        LaneRecord lane = layout.lane(id);
        return lane != null && !lane.retiring() && factors.containsKey(id);
    }

    /** The lane for partitions that are assigned to these nodes, or null. */
    @Nullable
    LaneId pinnedTo(List<Integer> nodeIds) {
        LaneRecord lane = layout.pinnedTo(nodeIds);
        return lane != null && takesPartitions(lane.id()) ? lane.id() : null;
    }

    static ApiError noLaneOn(List<Integer> nodeIds) {
        return new ApiError(
                Errors.INVALID_REPLICA_ASSIGNMENT,
                "There is no working lane on %s. Every node must have joined, and a node takes part in at most %d different lists of replicas. See weir cluster status."
                        .formatted(nodeIds, LaneRecord.MOST_PINNED_ON_A_NODE));
    }
}
