package dev.weir.cluster.calls;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.StorageReport;
import dev.weir.log.LaneId;
import java.util.List;

/** The latest view, as handlers ask about it. */
public record ClusterTopology(NodeIdentity self, LeaderClient leaders, ReadReplicas readReplicas) implements Topology {
    private ClusterView view() {
        return leaders.view().get();
    }

    @Override
    public List<NodeIdentity> serving() {
        ClusterView view = view();
        return view.live().stream()
                .filter(report -> report.node() == self.nodeId()
                        || (view.serves(report.node()) && view.layout().node(report.node()) != null))
                .map(NodeReport::identity)
                .toList();
    }

    @Override
    public List<Integer> members() {
        return view().layout().nodes().stream()
                .filter(node -> !node.leaving())
                .map(NodeRecord::id)
                .toList();
    }

    @Override
    public LaneView lane(LaneId lane) {
        return view().lane(lane);
    }

    @Override
    public boolean isClustered() {
        return true;
    }

    @Override
    public List<Integer> withoutDynamicSettings() {
        return view().live().stream()
                .filter(report -> report.storage().formatVersion() < StorageReport.DYNAMIC_SETTINGS_VERSION)
                .map(NodeReport::node)
                .toList();
    }
}
