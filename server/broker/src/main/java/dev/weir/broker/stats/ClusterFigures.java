package dev.weir.broker.stats;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The cluster as one node sees it, and that node's part in it. A lone node is a cluster of one.
 *
 * @param nodes whether each member serves clients, by id
 * @param lags of the replicas of the lanes that this node leads
 * @param leaderChanges how often this node has taken over a lane
 * @param copyRemainingBytes what its replicas have yet to download
 * @param damagedLanes its replicas that run with a damaged segment
 * @param stoppedLanes its replicas that do not run, because of damage or a failure
 */
public record ClusterFigures(
        NodeIdentity self,
        Map<Integer, Boolean> nodes,
        Map<LaneId, LaneFigures> lanes,
        List<ReplicaLag> lags,
        long leaderChanges,
        Map<MoveKind, Moves> moves,
        long copyRemainingBytes,
        long damagedLanes,
        long stoppedLanes) {

    /** How many of the topic's partitions are in lanes that are known and match. */
    public long partitionsOf(Topic topic, Predicate<LaneFigures> matches) {
        return topic.lanes().stream()
                .map(lanes::get)
                .filter(Objects::nonNull)
                .filter(matches)
                .count();
    }

    /** The view lists both the old and the new replicas of a lane that moves, so it does not give the factor. */
    public record LaneFigures(LaneRecord.Role role, int replicationFactor, LaneView view) {
        /** As in Kafka, one that has no leader counts as that alone. */
        public boolean hasFewerInSyncThan(int replicas) {
            return view.hasLeader() && view.inSync().size() < replicas;
        }
    }

    /**
     * How far a replica is behind what its leader has committed.
     *
     * @param outOfSyncNanos 0 while it keeps up
     */
    public record ReplicaLag(LaneId lane, int node, long entries, long bytes, long outOfSyncNanos) {
        public static ReplicaLag none(LaneId lane, int node) {
            return new ReplicaLag(lane, node, 0, 0, 0);
        }
    }

    /** What goes from one place to another. */
    public enum MoveKind {
        LANE,
        PARTITION
    }

    /**
     * Of one kind.
     *
     * @param underWay in the whole cluster
     * @param completed those that this node has seen through as their leader
     */
    public record Moves(long underWay, long completed) {
        public static final Moves NONE = new Moves(0, 0);
    }
}
