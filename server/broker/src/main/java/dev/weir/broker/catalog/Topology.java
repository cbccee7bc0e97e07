package dev.weir.broker.catalog;

import dev.weir.log.LaneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes, and who leads each lane, as far as this node knows just now. */
public interface Topology {
    NodeIdentity self();

    /** Those that serve clients, this one included, by rising id. */
    List<NodeIdentity> serving();

    /** The ids of all that belong to the cluster, up or down, in rising order. */
    List<Integer> members();

    LaneView lane(LaneId lane);

    /** Whether a lane that this node does not serve may be served by another. */
    boolean isClustered();

    default ReadReplicas readReplicas() {
        return ReadReplicas.NONE;
    }

    /** The running nodes whose release would ignore a change of the node settings. */
    default List<Integer> withoutDynamicSettings() {
        return List.of();
    }

    default @Nullable NodeIdentity node(int id) {
        return serving().stream().filter(node -> node.nodeId() == id).findAny().orElse(null);
    }

    /** Any node passes changes on to the one that leads the metadata, so this is never unknown. */
    default int controllerId() {
        int leader = lane(LaneId.METADATA).leader();
        return node(leader) == null ? self().nodeId() : leader;
    }
}
