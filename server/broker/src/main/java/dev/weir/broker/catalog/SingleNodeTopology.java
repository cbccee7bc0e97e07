package dev.weir.broker.catalog;

import dev.weir.log.LaneId;
import dev.weir.log.lane.TopicHost;
import java.util.List;
import java.util.Map;

/** One node, which leads each of these lanes while it is online. */
public record SingleNodeTopology(NodeIdentity self, Map<LaneId, ? extends TopicHost> lanes) implements Topology {
    @Override
    public List<NodeIdentity> serving() {
        return List.of(self);
    }

    @Override
    public List<Integer> members() {
        return List.of(self.nodeId());
    }

    @Override
    public LaneView lane(LaneId id) {
        TopicHost lane = lanes.get(id);
        List<Integer> only = members();
        return lane != null && lane.isOnline()
                ? new LaneView(self.nodeId(), lane.leaderEpoch(), only, only, List.of())
                : LaneView.leaderless(only, only);
    }

    @Override
    public boolean isClustered() {
        return false;
    }
}
