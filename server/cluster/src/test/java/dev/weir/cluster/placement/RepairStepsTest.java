package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.MemoryReport;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.StorageReport;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.nodesettings.Endpoint;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the leader of a lane and the node of a damaged replica each do. Node N's voter has the token N. */
class RepairStepsTest {
    private static final LaneId LANE = new LaneId(1);
    private static final LaneRecord PLACED = new LaneRecord(LANE, LaneRecord.Role.DATA, 3, List.of(1, 2, 3), false, 0);

    private final Map<Integer, ReplicaDamage> damage = new HashMap<>();
    private List<Integer> voters = List.of(1, 2, 3);
    private List<Integer> inSync = List.of(1, 2, 3);
    private int leader = 1;

    private void damage(int node, ReplicaDamage.Kind kind) {
        damage.put(node, new ReplicaDamage(kind, "a file is damaged"));
    }

    private static List<RaftVoter> members(List<Integer> nodes) {
        return nodes.stream().map(node -> new RaftVoter(node, node)).toList();
    }

    private ReplicaStatus statusOf(int node) {
        return damage.containsKey(node) && damage.get(node).kind() == ReplicaDamage.Kind.OFFLINE
                ? null
                : new ReplicaStatus(
                        LANE,
                        node,
                        4,
                        node == leader,
                        new RaftVoters(members(voters), List.of()),
                        inSync,
                        true,
                        true,
                        0,
                        0);
    }

    private ClusterView view() {
        Map<Integer, NodeReport> reports = new HashMap<>();
        for (int node : PLACED.replicaNodeIds()) {
            reports.put(
                    node,
                    new NodeReport(
                            new NodeIdentity("cluster", node, "host", 9092, null, Map.of()),
                            new Endpoint("host", 9093),
                            node,
                            1,
                            NodeReport.Phase.UP,
                            0,
                            Map.of(),
                            Stream.ofNullable(statusOf(node)).toList(),
                            new StorageReport(
                                    StorageReport.FORMAT_VERSION,
                                    false,
                                    damage.containsKey(node) ? Map.of(LANE, damage.get(node)) : Map.of(),
                                    MemoryReport.UNKNOWN)));
        }
        return new ClusterView(ClusterLayout.EMPTY.with(PLACED), 0, reports, reports.keySet());
    }

    private ReconcileStep leadersStep() {
        return ReconcileStep.of(PLACED, statusOf(leader), leader, false, view());
    }

    private RepairStep stepOf(int node) {
        return RepairStep.of(LANE, node, statusOf(node), damage.get(node), false, view());
    }

    @Test
    void aDamagedLeaderHandsOverToASoundReplicaAndIsNotHandedTheLaneBack() {
        damage(1, ReplicaDamage.Kind.SEGMENT);
        damage(3, ReplicaDamage.Kind.SEGMENT);
        assertThat(leadersStep()).isEqualTo(new ReconcileStep.HandOver(new RaftVoter(2, 2), true));

        leader = 2;
        assertThat(leadersStep()).isEqualTo(new ReconcileStep.Wait());
    }

    @Test
    void aReplicaThatRunsKeepsItsVoteUntilItsLeaderTakesItAndOnlyOneLosesItAtATime() {
        damage(2, ReplicaDamage.Kind.UNMATCHED_SEGMENT);
        damage(3, ReplicaDamage.Kind.UNMATCHED_SEGMENT);
        assertThat(List.of(stepOf(2), stepOf(3))).containsOnly(RepairStep.WAIT);
        assertThat(leadersStep()).isEqualTo(new ReconcileStep.ChangeVoters(members(List.of(1, 3))));

        voters = List.of(1, 3);
        inSync = voters;
        assertThat(List.of(stepOf(2), stepOf(3))).containsExactly(RepairStep.REBUILD, RepairStep.WAIT);
        assertThat(leadersStep()).isEqualTo(new ReconcileStep.Wait());
    }

    @Test
    void noVoteIsTakenWhileAnotherReplicaIsBehind() {
        damage(2, ReplicaDamage.Kind.UNMATCHED_SEGMENT);
        inSync = List.of(1, 2);

        assertThat(leadersStep()).isEqualTo(new ReconcileStep.Wait());
    }

    @Test
    void aReplicaThatHasStoppedKeepsItsFilesUntilTheOthersHaveALeader() {
        damage(2, ReplicaDamage.Kind.OFFLINE);
        assertThat(stepOf(2)).isEqualTo(RepairStep.REBUILD);

        leader = 0;
        assertThat(List.of(stepOf(1), stepOf(2), stepOf(3))).containsOnly(RepairStep.WAIT);
    }
}
