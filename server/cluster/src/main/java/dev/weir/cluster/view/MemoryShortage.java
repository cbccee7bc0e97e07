package dev.weir.cluster.view;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.log.LaneId;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Why a node cannot take a replica of a lane yet: the lane's state would not fit its budget. */
public record MemoryShortage(int node, long neededBytes, long freeBytes) {
    /**
     * Lanes have different leaders, which must not each give the same room away. So all count the lanes that the node has or is
     * copying first, and then those that the layout sends to it, by their numbers.
     */
    public static Optional<MemoryShortage> of(int node, LaneId lane, ClusterLayout layout, ClusterView view) {
        NodeReport report = view.report(node);
        // No node can run without the metadata.
        if (report == null || lane.equals(LaneId.METADATA) || view.mayVote(node, lane)) {
            return Optional.empty();
        }
        MemoryReport memory = report.storage().memory();
        List<LaneId> inTurn = layout.lanes().stream()
                .filter(each -> each.replicaNodeIds().contains(node))
                .map(LaneRecord::id)
                .sorted(Comparator.comparing((LaneId id) -> !view.mayVote(node, id))
                        .thenComparingInt(LaneId::number))
                .toList();
        long free = memory.limitBytes() - memory.storedBytes();
        for (LaneId id : inTurn) {
            long needed = Math.max(0, bytesAtLeader(id, view) - memory.bytesOf(id));
            if (needed == 0 || needed <= free || view.mayVote(node, id)) {
                free -= needed;
            } else if (id.equals(lane)) {
                return Optional.of(new MemoryShortage(node, needed, Math.max(0, free)));
            }
        }
        return Optional.empty();
    }

    private static long bytesAtLeader(LaneId lane, ClusterView view) {
        ClusterView.Leader leader = view.leader(lane);
        NodeReport report = leader == null ? null : view.report(leader.node());
        return report == null ? 0 : report.storage().memory().bytesOf(lane);
    }

    public String message() {
        return ("node %d needs %d KiB of memory for it and has %d KiB free. Give that node more heap (client_state_max_bytes),"
                        + " add a node, or delete topics or groups")
                .formatted(node, (neededBytes + 1023) >> 10, freeBytes >> 10);
    }
}
