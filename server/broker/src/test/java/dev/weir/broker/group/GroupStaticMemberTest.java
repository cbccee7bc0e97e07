package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.REBALANCE_MILLIS;
import static dev.weir.broker.group.GroupRequests.heartbeat;
import static dev.weir.broker.group.GroupRequests.join;
import static dev.weir.broker.group.GroupRequests.share;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import java.util.List;
import org.apache.kafka.common.message.JoinGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class GroupStaticMemberTest {
    private final GroupRig rig = new GroupRig();
    private final List<JoinGroupResponseData> pair = rig.stablePair("a", "b");
    private final JoinGroupResponseData leader = pair.get(0);
    private final JoinGroupResponseData follower = pair.get(1);

    @Test
    void aRestartedMemberKeepsItsAssignmentAndFencesItsOldSelfForGood() {
        var successor = rig.join(join("").setGroupInstanceId("b")).response();
        rig.restart();

        assertThat(rig.sync(successor).response().assignment()).isEqualTo(share(follower.memberId(), 2));
        assertThat(rig.heartbeat(leader)).isEqualTo(Errors.NONE);
        assertThat(rig.heartbeat(heartbeat(follower).setGroupInstanceId("b"))).isEqualTo(Errors.FENCED_INSTANCE_ID);
        assertThat(rig.commit(
                        GroupRequests.commitAs(follower, GroupRequests.TOPIC, 1).setGroupInstanceId("b")))
                .isEqualTo(Errors.FENCED_INSTANCE_ID);
    }

    @Test
    void aRestartedLeaderIsToldToSkipTheAssignment() {
        var successor = rig.join(join("").setGroupInstanceId("a")).response();
        assertThat(successor.leader()).isEqualTo(successor.memberId());
        assertThat(successor.skipAssignment()).isTrue();
        assertThat(successor.members()).hasSize(2);
    }

    @Test
    void aRestartedLeaderTooOldToSkipIsNotToldThatItLeads() {
        var successor = rig.send(join("").setGroupInstanceId("a"), 8, JoinGroupResponseData.class)
                .response();
        assertThat(successor.leader()).isEqualTo(leader.memberId());
        assertThat(successor.members()).isEmpty();
    }

    @Test
    void theOldSelfCannotCommitWhileItsSuccessorIsBeingStored() {
        rig.table.hold();
        rig.join(join("").setGroupInstanceId("b"));

        assertThat(rig.commit(
                        GroupRequests.commitAs(follower, GroupRequests.TOPIC, 1).setGroupInstanceId("b")))
                .isEqualTo(Errors.FENCED_INSTANCE_ID);
    }

    @Test
    void aTakeOverThatCannotBeStoredFencesNobody() {
        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        assertThat(rig.join(join("").setGroupInstanceId("a")).response().errorCode())
                .isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE.code());
        assertThat(rig.heartbeat(heartbeat(leader).setGroupInstanceId("a"))).isEqualTo(Errors.NONE);
    }

    @Test
    void aMemberThatMissesARebalanceKeepsItsPlace() {
        var rejoin = rig.join(join(follower.memberId(), "range", "other").setGroupInstanceId("b"));
        rig.advanceWithHeartbeats(REBALANCE_MILLIS, leader);
        assertThat(rejoin.response().leader()).isEqualTo(follower.memberId());
        assertThat(rejoin.response().members()).hasSize(2);
    }

    @Test
    void anOperatorRemovesAMemberByInstanceId() {
        assertThat(rig.leave("someone", "b")).isEqualTo(Errors.FENCED_INSTANCE_ID);
        assertThat(rig.leave("", "c")).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        assertThat(rig.leave("", "b")).isEqualTo(Errors.NONE);
        assertThat(rig.heartbeat(leader)).isEqualTo(Errors.REBALANCE_IN_PROGRESS);
    }
}
