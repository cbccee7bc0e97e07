package dev.weir.cluster.view;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A view in numbers, for the metrics. */
public final class ViewFigures {
    private ViewFigures() {}

    /** Takes this node's identity and its replicas that run. */
    public static ClusterFigures of(
            ClusterView view,
            NodeIdentity self,
            List<Replica> working,
            long leaderChanges,
            Map<ClusterFigures.MoveKind, ClusterFigures.Moves> moves) {
        NodeReport own = view.report(self.nodeId());
        Collection<ReplicaDamage> damage =
                own == null ? List.of() : own.storage().damage().values();
        List<ReplicaStatus> statuses = own == null ? List.of() : own.replicas();
        return new ClusterFigures(
                self,
                view.layout().nodes().stream()
                        .collect(Collectors.toMap(NodeRecord::id, node -> view.serves(node.id()))),
                view.layout().lanes().stream()
                        .collect(Collectors.toMap(
                                LaneRecord::id,
                                lane -> new ClusterFigures.LaneFigures(
                                        lane.role(), lane.replicationFactor(), view.lane(lane.id())))),
                working.stream().flatMap(replica -> replica.lags().stream()).toList(),
                leaderChanges,
                moves,
                statuses.stream()
                        .mapToLong(status -> Math.max(0, status.wantedBytes() - status.copiedBytes()))
                        .sum(),
                damage.stream().filter(ReplicaDamage::runs).count(),
                damage.stream()
                        .filter(found -> !found.runs() && !found.equals(ReplicaDamage.OPENING))
                        .count());
    }
}
