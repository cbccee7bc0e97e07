package dev.weir.nodesettings;

import org.apache.kafka.common.config.ConfigResource;

/**
 * How {@code weir cluster} reaches a cluster with a stock admin client: through the settings of a reserved resource.
 * Its type is that of client metrics, which any node answers for, and which takes the cluster's own permissions.
 */
public final class ClusterResource {
    public static final ConfigResource RESOURCE =
            new ConfigResource(ConfigResource.Type.CLIENT_METRICS, "__weir_cluster");

    /** Settings to set. The first two take a {@link PeerAddress}, and the others a node id. */
    public static final String ADD = "add";

    public static final String REPLACE = "replace";
    public static final String REMOVE = "remove";
    public static final String REMOVE_LOST = "remove.lost";

    /** It takes a lane's number. */
    public static final String RECOVER = "recover";

    /** It ignores its argument. */
    public static final String REBALANCE = "rebalance";

    /** It takes a topic's name, a space and a number. */
    public static final String REPLICAS = "replicas";

    /** Describing this resource gives the moves that {@link #REBALANCE} would make. */
    public static final ConfigResource REBALANCE_PLAN =
            new ConfigResource(ConfigResource.Type.CLIENT_METRICS, "__weir_rebalance");

    /** Described settings are named KIND.NUMBER.FIELD. */
    public static final String NODE = "node";

    public static final String LANE = "lane";
    public static final String MOVE = "move";
    public static final String PROBLEM = "problem";

    private ClusterResource() {}

    public static boolean isNamedBy(byte type, String name) {
        return type == RESOURCE.type().id() && name.equals(RESOURCE.name());
    }
}
