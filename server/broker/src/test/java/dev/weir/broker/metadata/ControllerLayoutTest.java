package dev.weir.broker.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.stored.UnreadableRecordException;
import dev.weir.broker.topicconfig.TopicPast;
import dev.weir.log.LaneId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.TopicId;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;

class ControllerLayoutTest {
    private final ControllerRig rig = new ControllerRig(1);

    @Test
    void foundingSharesTheSlotsEvenlyAmongTheCoordinatorLanes() {
        rig.shards = 8;
        LaneLayout layout = rig.load().join().layout();
        assertThat(layout.coordinatorLanes()).map(LaneId::number).containsExactly(1, 2);
        assertThat(layout.dataLanes()).map(LaneId::number).containsExactly(3, 4, 5, 6, 7, 8, 9, 10);
        assertThat(layout.laneOfSlot())
                .hasSize(256)
                .filteredOn(new LaneId(2)::equals)
                .hasSize(128);
    }

    @Test
    void moreShardsAddDataLanesAndFewerChangeNothing() {
        LaneLayout founded = rig.load().join().layout();
        rig.shards = 8;
        LaneLayout grown = rig.load().join().layout();
        assertThat(grown.dataLanes()).hasSize(8).containsAll(founded.dataLanes());
        assertThat(grown.laneOfSlot()).isEqualTo(founded.laneOfSlot());

        rig.shards = 1;
        assertThat(rig.load().join().layout()).isEqualTo(grown);
    }

    @Test
    void anOrdinaryStartWritesNothing() {
        rig.restart().change(ControllerRig.newTopic("a", 4));
        int writes = rig.table.writes();
        rig.restart();
        assertThat(rig.table.writes()).isEqualTo(writes);
        assertThat(rig.lane(2).commands()).isEqualTo(1);
    }

    @Test
    void aFullDiskStopsAFoundingButNotALaterStart() {
        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        assertThatThrownBy(rig.load()::join).cause().hasMessageContaining("disk is full");

        rig.table.answerWith(ProposalOutcome.APPLIED);
        LaneLayout founded = rig.load().join().layout();
        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        rig.shards = 4;
        assertThat(rig.load().join().layout()).isEqualTo(founded);
    }

    @Test
    void recordsFromANewerReleaseAreRefusedByName() {
        var topic = new TopicRecord(
                new TopicId(1, 1), 1, false, "a", 1, List.of(new LaneId(2)), Map.of("future", "1"), TopicPast.PLAIN);
        assertLoadFails(MetadataRecords.putTopic(topic), "Topic 'a' has a setting from a newer release");
        assertLoadFails(TableChange.put(new byte[] {99}, new byte[] {0}), "metadata record has the unknown type 99");
        assertLoadFails(TableChange.put(new byte[] {2}, new byte[] {7}), "slot map record has version 7");
        assertLoadFails(
                TableChange.put(new byte[] {1, 0, 0, 0, 99}, new byte[] {0, 3}), "lane record has the unknown role 3");
    }

    @Test
    void aLaneThatIsAheadOfTheMetadataStopsTheStart() {
        rig.restart().change(ControllerRig.newTopic("a", 1));
        rig.table.apply(List.of(MetadataRecords.putMetadataVersion(0)));
        CompletableFuture<Void> started = rig.beginRestart();
        rig.sim.settle();
        assertThat(started).isDone();
        assertThatThrownBy(started::join).cause().hasMessageContaining("version 0, but lane 2 has seen version 1");
    }

    @Test
    void aClustersNewLeaderPlansChangesOfAccessFromWhatIsStored() {
        var acl = new AclBinding(
                new ResourcePattern(ResourceType.TOPIC, "a", PatternType.LITERAL),
                new AccessControlEntry("User:ada", "*", AclOperation.READ, AclPermissionType.ALLOW));
        rig.restart().controller.changeAccess(current -> List.of(AccessRecords.putAcl(acl)), error -> {});
        rig.sim.settle();

        LeadingController successor = LeadingController.ofCluster(rig.table, rig.settings, () -> ClusterLayout.EMPTY);
        var unused = successor.start(Map.of(), deleted -> {});
        List<AclBinding> seen = new ArrayList<>();
        successor.changeAccess(
                current -> {
                    current.acls().all().forEach(seen::add);
                    return List.of();
                },
                error -> {});
        rig.sim.settle();

        assertThat(seen).containsExactly(acl);
    }

    private static void assertLoadFails(TableChange record, String message) {
        ControllerRig fresh = new ControllerRig(1);
        fresh.table.apply(List.of(record));
        assertThatThrownBy(fresh.load()::join)
                .cause()
                .isInstanceOf(UnreadableRecordException.class)
                .hasMessageContaining(message);
        assertThat(fresh.table.writes()).isZero();
    }
}
