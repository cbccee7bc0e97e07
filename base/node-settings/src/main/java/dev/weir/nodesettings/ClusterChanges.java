package dev.weir.nodesettings;

/** The changes that an operator can ask of a cluster. Each has a text as its argument. */
public final class ClusterChanges {
    /** The first two take a {@link PeerAddress}, and the others a node id. */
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

    private ClusterChanges() {}
}
