package dev.weir.console.source;

import dev.weir.channel.ClusterState;
import java.util.Comparator;
import java.util.List;

/**
 * What a node knows of its cluster without asking, and so also while the others hang.
 *
 * @param nodesDown by id
 * @param lostMajority whether too few of the nodes that hold the metadata are up to elect a leader
 */
public record NodeView(
        String clusterId,
        ClusterState state,
        List<Integer> nodesDown,
        boolean lostMajority,
        List<AffectedTopic> topics) {
    /** How many of a topic's partitions have no leader, and how many of the others lack a replica that is in sync. */
    public record AffectedTopic(String topic, int partitions, long offline, long underReplicated) {
        public static final Comparator<AffectedTopic> WORST_FIRST = Comparator.comparingLong(AffectedTopic::offline)
                .thenComparingLong(AffectedTopic::underReplicated)
                .reversed()
                .thenComparing(AffectedTopic::topic);

        public boolean isAffected() {
            return offline + underReplicated > 0;
        }
    }
}
