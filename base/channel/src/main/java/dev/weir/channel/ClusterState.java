package dev.weir.channel;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one node says of its cluster. A node that runs alone has no nodes and no lanes to tell of.
 *
 * @param problems if there is none, any one node may be stopped
 */
public record ClusterState(List<NodeRow> nodes, List<LaneRow> lanes, List<String> problems) {
    public static final ClusterState ALONE = new ClusterState(List.of(), List.of(), List.of());

    public record NodeRow(
            int node,
            String state,
            @Nullable String address,
            String peerAddress,
            @Nullable String rack,
            long lanes,
            long leads) {}

    public record LaneRow(
            int lane,
            String role,
            long partitions,
            @Nullable Integer leader,
            @Nullable Integer term,
            List<Integer> replicas,
            List<Integer> inSync,
            String state) {}

    public boolean isHealthy() {
        return problems.isEmpty();
    }

    public boolean hasNode(int id) {
        return nodes.stream().anyMatch(row -> row.node() == id);
    }

    public boolean hasLeader(int lane) {
        return lanes.stream().anyMatch(row -> row.lane() == lane && row.leader() != null);
    }
}
