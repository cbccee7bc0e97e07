package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterHealth;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.MemoryReport;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.StorageReport;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.Endpoint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Node 2 leads two lanes of one replica, with 100 KiB of state each. Node 1 stores 50 KiB, and is to take them. */
class MoveMemoryTest {
    private static final LaneId FIRST = new LaneId(1);
    private static final LaneId SECOND = new LaneId(2);
    private static final long KIB = 1024;

    @Test
    void aNodeIsNotRemovedUnlessTheOthersHaveRoomForAllItsLanes() {
        assertThatThrownBy(() -> remove(budgetOf(249)))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContainingAll(
                        "node 2 cannot hand over " + SECOND,
                        "node 1 needs 100 KiB of memory for it and has 99 KiB free",
                        "client_state_max_bytes");
        assertThat(remove(budgetOf(250)).node(2).leaving()).isTrue();
    }

    @Test
    void lanesDoNotEachCountOnTheSameRoom() {
        ClusterView view = view(1, budgetOf(249));

        assertThat(stepOf(FIRST, view)).isInstanceOf(ReconcileStep.ChangeVoters.class);
        assertThat(stepOf(SECOND, view)).isInstanceOf(ReconcileStep.Wait.class);
        assertThat(new ClusterHealth(view, new LayoutRequestsTest.OneTopic())
                        .status()
                        .problems())
                .contains(FIRST + ": moving to node 1")
                .anyMatch(problem -> problem.startsWith(SECOND + ": waiting to move, because node 1 needs 100 KiB"));
    }

    @Test
    void aLaneMovesOnceThereIsRoom() {
        assertThat(stepOf(SECOND, view(1, budgetOf(250)))).isInstanceOf(ReconcileStep.ChangeVoters.class);
    }

    @Test
    void whatANodeHasCopiedAlreadyIsNotCountedTwice() {
        var halfway = new MemoryReport(250 * KIB, 150 * KIB, Map.of(FIRST, 100 * KIB));

        assertThat(stepOf(SECOND, view(1, halfway))).isInstanceOf(ReconcileStep.ChangeVoters.class);
    }

    @Test
    void anEarlierNodeSetsNoLimit() {
        assertThat(stepOf(SECOND, view(1, MemoryReport.UNKNOWN))).isInstanceOf(ReconcileStep.ChangeVoters.class);
    }

    private static MemoryReport budgetOf(long kib) {
        return new MemoryReport(kib * KIB, 50 * KIB, Map.of());
    }

    private static ClusterLayout remove(MemoryReport heir) {
        return new LayoutRequests(view(2, heir), new LayoutRequestsTest.OneTopic()).apply(ClusterChanges.REMOVE, "2");
    }

    private static ReconcileStep stepOf(LaneId lane, ClusterView view) {
        return ReconcileStep.of(view.layout().lane(lane), view.replica(2, lane), 2, false, view);
    }

    private static ClusterView view(int plannedNode, MemoryReport heir) {
        var layout = new ClusterLayout(
                List.of(node(1), node(2)),
                List.of(
                        new LaneRecord(LaneId.METADATA, LaneRecord.Role.METADATA, 2, List.of(1, 2), false, 0),
                        new LaneRecord(FIRST, LaneRecord.Role.DATA, 1, List.of(plannedNode), false, 0),
                        new LaneRecord(SECOND, LaneRecord.Role.DATA, 1, List.of(plannedNode), false, 0)),
                List.of());
        var held = new MemoryReport(1000 * KIB, 250 * KIB, Map.of(FIRST, 100 * KIB, SECOND, 100 * KIB));
        return new ClusterView(layout, 0, Map.of(1, report(1, heir), 2, report(2, held)), Set.of(1, 2));
    }

    private static NodeRecord node(int id) {
        return new NodeRecord(id, new Endpoint("host" + id, 9093), id, null, 1, false);
    }

    private static NodeReport report(int id, MemoryReport memory) {
        RaftVoters voters = id == 2 ? RaftVoters.only(new RaftVoter(2, 2)) : RaftVoters.NONE;
        return new NodeReport(
                new NodeIdentity("cluster", id, "host" + id, 9092, null, Map.of()),
                node(id).address(),
                id,
                1,
                NodeReport.Phase.UP,
                0,
                Map.of(),
                Stream.of(FIRST, SECOND)
                        .map(lane -> new ReplicaStatus(lane, id, 1, id == 2, voters, List.of(2), true, true, 0, 0))
                        .toList(),
                new StorageReport(StorageReport.FORMAT_VERSION, false, Map.of(), memory));
    }
}
