package dev.weir.cluster;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.placement.ReconcileStep;
import dev.weir.cluster.raft.LaneLeadership;
import dev.weir.cluster.raft.RaftLane;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.StorageReport;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each lane that this node leads one step towards where the layout wants it. For one thread. */
final class ReplicaReconciler {
    private static final Logger LOG = LoggerFactory.getLogger(ReplicaReconciler.class);
    private static final long NUDGE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Map<LaneId, Long> actedNanos = new HashMap<>();

    /** As each node last reported it, so that one which is down does not count as old. */
    private final Map<Integer, Integer> formatVersions = new HashMap<>();

    void reconcile(RaftLane replica, ClusterView view, boolean stopping) {
        LaneLeadership leadership = replica.leadership();
        LaneRecord lane = view.layout().lane(replica.id());
        ReplicaStatus status = replica.status();
        long now = System.nanoTime();
        if (leadership != null) {
            leadership.refuseAppendsFor(fullNodesInTheWay(status, view));
            leadership.notePeersUpgraded(areAllUpgraded(view));
        }
        if (leadership == null
                || lane == null
                || !status.leads()
                || now - actedNanos.getOrDefault(lane.id(), now - NUDGE_NANOS) < NUDGE_NANOS) {
            return;
        }
        if (!leadership.joining().isEmpty()) {
            // JRaft sees that a newcomer has caught up only when it takes an entry.
            actedNanos.put(lane.id(), now);
            leadership.nudge();
            return;
        }
        ReconcileStep step = ReconcileStep.of(lane, status, replica.member().node(), stopping, view);
        if (step instanceof ReconcileStep.ChangeVoters change) {
            LOG.debug("The voters of {} are to be {}", lane.id(), change.voters());
            actedNanos.put(lane.id(), now);
            leadership.changeVoters(change.voters());
        } else if (step instanceof ReconcileStep.HandOver handOver
                && !(handOver.optional() && leadership.needsRest())) {
            actedNanos.put(lane.id(), now);
            leadership.handOverTo(handOver.successor());
        }
    }

    private boolean areAllUpgraded(ClusterView view) {
        view.live()
                .forEach(report ->
                        formatVersions.put(report.node(), report.storage().formatVersion()));
        return view.layout().nodes().stream()
                .filter(NodeRecord::hasJoined)
                .allMatch(node -> formatVersions.getOrDefault(node.id(), 0) >= StorageReport.FORMAT_VERSION);
    }

    /** None as long as a majority is up and has room. */
    private static List<Integer> fullNodesInTheWay(ReplicaStatus own, ClusterView view) {
        List<Integer> voters =
                own.members().voters().stream().map(RaftVoter::node).toList();
        List<Integer> full = view.fullAmong(voters, own.lane());
        long up = voters.stream()
                .filter(node -> view.replica(node, own.lane()) != null)
                .count();
        return up - full.size() > voters.size() / 2 ? List.of() : full;
    }
}
