package dev.weir.cluster;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.placement.ReconcileStep;
import dev.weir.cluster.raft.LaneLeadership;
import dev.weir.cluster.raft.Replica;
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
    private static final long PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private final Map<LaneId, Long> actedNanos = new HashMap<>();

    /** As each node last reported it, so that one which is down does not count as old. */
    private final Map<Integer, Integer> formatVersions = new HashMap<>();

    void reconcile(Replica replica, ClusterView view, boolean stopping, long now) {
        LaneLeadership leadership = replica.leadership();
        LaneRecord lane = view.layout().lane(replica.id());
        ReplicaStatus status = replica.status();

        if (leadership != null) {
            leadership.refuseAppendsFor(fullNodesInTheWay(status, view));
            leadership.notePeersUpgraded(areAllUpgraded(view));
        }
        if (leadership == null
                || lane == null
                || !status.leads()
                || !leadership.joining().isEmpty()
                || now - actedNanos.getOrDefault(lane.id(), now - PAUSE_NANOS) < PAUSE_NANOS) {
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
