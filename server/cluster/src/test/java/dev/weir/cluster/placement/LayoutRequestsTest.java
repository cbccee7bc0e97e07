package dev.weir.cluster.placement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.MemoryReport;
import dev.weir.cluster.view.NodeReport;
import dev.weir.cluster.view.StorageReport;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.TopicId;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.Endpoint;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Node 3 is lost, and node 2 is the other end of a move of a lane that has one replica. */
class LayoutRequestsTest {
    private static final LaneId LANE = new LaneId(1);
    private static final RaftVoter SURVIVOR = new RaftVoter(2, 22);
    private static final RaftVoters BOTH = new RaftVoters(List.of(SURVIVOR, new RaftVoter(3, 33)), List.of());

    @Test
    void aLaneThatWasMovingToTheLostNodeGoesOnFromItsSource() {
        assertRescuedOn(2, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(3), BOTH));
        assertRescuedOn(2, after(ClusterChanges.REPLACE, "3@host3:9093", layoutWithLaneOn(3), BOTH));
    }

    @Test
    void itStaysOnASourceThatIsLeavingUntilThatLeadsIt() {
        ClusterLayout layout = layoutWithLaneOn(3).with(node(2, true));

        assertRescuedOn(2, after(ClusterChanges.REMOVE_LOST, "3", layout, BOTH));
    }

    @Test
    void aLaneThatWasMovingFromTheLostNodeGoesOnAtItsTarget() {
        assertRescuedOn(2, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(2), BOTH));
    }

    @Test
    void aTargetThatHasASnapshotButNoVoteYetGoesOnFromThat() {
        RaftVoters onlySource = RaftVoters.only(new RaftVoter(3, 33));
        assertRescuedOn(2, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(2), onlySource));
        assertRescuedOn(2, after(ClusterChanges.REPLACE, "3@host3:9093", layoutWithLaneOn(2), onlySource));
    }

    @Test
    void aLaneWhoseTargetIsStillEmptyBeginsAgain() {
        assertRescuedOn(1, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(2), RaftVoters.NONE));
        assertRescuedOn(3, after(ClusterChanges.REPLACE, "3@host3:9093", layoutWithLaneOn(2), RaftVoters.NONE));
    }

    @Test
    void whileANodeThatMayHaveItIsDownTheOrderIsRefused() {
        for (int planned : List.of(2, 3)) {
            for (boolean sourceIsLeaving : List.of(false, true)) {
                ClusterLayout layout = layoutWithLaneOn(planned)
                        .with(node(4, sourceIsLeaving))
                        .with(new LaneRecord(
                                LaneId.METADATA, LaneRecord.Role.METADATA, 4, List.of(1, 2, 3, 4), false, 0));

                assertThatThrownBy(() -> after(ClusterChanges.REMOVE_LOST, "3", layout, RaftVoters.NONE))
                        .hasMessageContainingAll(
                                "node 4 may have the only copy of part of topic 'single'", "--also-lost 4");
                assertThatThrownBy(() -> after(ClusterChanges.REPLACE, "3@host3:9093", layout, RaftVoters.NONE))
                        .hasMessageContaining("node 4");
                assertRescuedOn(1, after(ClusterChanges.REMOVE_LOST, "3 4", layout, RaftVoters.NONE));
            }
        }
    }

    @Test
    void soItIsWhileACopyHasYetToOpen() {
        NodeReport opening = report(2, Map.of(LANE, ReplicaDamage.OPENING));
        var view = new ClusterView(layoutWithLaneOn(3), 0, Map.of(1, report(1), 2, opening), Set.of());

        assertThatThrownBy(() -> new LayoutRequests(view, new OneTopic()).apply(ClusterChanges.REMOVE_LOST, "3"))
                .hasMessageContaining("node 2 may have the only copy");
    }

    @Test
    void aCopyThatVotesNeedsNoWordFromOtherNodes() {
        assertRescuedOn(
                2, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(3).with(node(4, false)), BOTH));
    }

    @Test
    void aNodeThatRunsCannotBeCalledLost() {
        assertThatThrownBy(() -> after(ClusterChanges.REMOVE_LOST, "3 2", layoutWithLaneOn(3), RaftVoters.NONE))
                .hasMessageContaining("node 2 is running");
    }

    @Test
    void aSourceThatCanElectItselfIsLeftToDoSo() {
        LaneRecord lane = after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(3), RaftVoters.only(SURVIVOR));

        assertThat(lane.founding()).isFalse();
        assertThat(lane.firstTerm()).isZero();
    }

    @Test
    void aLaneWithNoOtherCopyBeginsAgain() {
        assertRescuedOn(1, after(ClusterChanges.REMOVE_LOST, "3", layoutWithLaneOn(3), RaftVoters.NONE));
    }

    @Test
    void anOrderIsTooEarlyWhileALeaderStillCountsOnTheLostNode() {
        RaftVoters both = new RaftVoters(List.of(RaftVoter.founder(2), RaftVoter.founder(3)), List.of());
        var leading = new ReplicaStatus(LANE, 0, 5, true, both, List.of(2, 3), true, true, 0, 0);
        var view = new ClusterView(layoutWithLaneOn(3), 0, Map.of(1, report(1), 2, report(2, leading)), Set.of());

        assertThatThrownBy(() -> new LayoutRequests(view, new OneTopic()).apply(ClusterChanges.REMOVE_LOST, "3"))
                .isInstanceOf(LayoutRequests.TooEarlyException.class);
    }

    private static void assertRescuedOn(int node, LaneRecord lane) {
        assertThat(lane.replicaNodeIds()).containsExactly(node);
        assertThat(LanePlacement.isBeingRescued(lane)).isTrue();
    }

    private static LaneRecord after(String order, String argument, ClusterLayout layout, RaftVoters onSurvivor) {
        var copy = new ReplicaStatus(LANE, SURVIVOR.token(), 4, false, onSurvivor, List.of(), true, true, 0, 0);
        var view = new ClusterView(layout, 0, Map.of(1, report(1), 2, report(2, copy)), Set.of());
        return LanePlacement.of(new LayoutRequests(view, new OneTopic()).apply(order, argument), LaneNeeds.NONE)
                .lane(LANE);
    }

    private static ClusterLayout layoutWithLaneOn(int planned) {
        return new ClusterLayout(
                List.of(node(1, false), node(2, false), node(3, false)),
                List.of(
                        new LaneRecord(LaneId.METADATA, LaneRecord.Role.METADATA, 3, List.of(1, 2, 3), false, 0),
                        new LaneRecord(LANE, LaneRecord.Role.DATA, 1, List.of(planned), false, 0)),
                List.of());
    }

    private static NodeRecord node(int id, boolean leaving) {
        return new NodeRecord(id, new Endpoint("host" + id, 9093), id, null, 1, leaving);
    }

    private static NodeReport report(int id, ReplicaStatus... replicas) {
        return report(id, Map.of(), replicas);
    }

    private static NodeReport report(int id, Map<LaneId, ReplicaDamage> damage, ReplicaStatus... replicas) {
        return new NodeReport(
                new NodeIdentity("cluster", id, "host" + id, 9092, null, Map.of()),
                node(id, false).address(),
                id,
                1,
                NodeReport.Phase.UP,
                0,
                Map.of(),
                List.of(replicas),
                new StorageReport(StorageReport.FORMAT_VERSION, false, damage, MemoryReport.UNKNOWN));
    }

    static final class OneTopic implements Catalog {
        @Override
        public Topic topic(String name) {
            return null;
        }

        @Override
        public Topic topic(TopicId id) {
            return null;
        }

        @Override
        public Collection<Topic> topics() {
            return List.of(new Topic(new TopicId(1, 1), "single", List.of(LANE), Map.of(), null));
        }

        @Override
        public AccessState access() {
            throw new AssertionError("an order asked for permissions");
        }

        @Override
        public long version() {
            return 0;
        }
    }
}
