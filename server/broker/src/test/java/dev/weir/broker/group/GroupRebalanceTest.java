package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.REBALANCE_MILLIS;
import static dev.weir.broker.group.GroupRequests.SESSION_MILLIS;
import static dev.weir.broker.group.GroupRequests.join;
import static dev.weir.broker.group.GroupRequests.share;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import java.util.List;
import org.apache.kafka.common.message.LeaveGroupResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;

class GroupRebalanceTest {
    private final GroupRig rig = new GroupRig();

    @Test
    void aNewcomerWaitsForTheOthersAndOnlyTheLeaderSeesEveryone() {
        var first = rig.stableAlone();
        var second = rig.newcomer();
        assertThat(second.isAnswered()).isFalse();
        assertThat(rig.heartbeat(first)).isEqualTo(Errors.REBALANCE_IN_PROGRESS);

        var leader = rig.join(join(first.memberId())).response();
        assertThat(leader.generationId()).isEqualTo(2);
        assertThat(leader.members()).hasSize(2);
        assertThat(second.response().leader()).isEqualTo(first.memberId());
        assertThat(second.response().members()).isEmpty();

        var followerSync = rig.sync(second.response());
        assertThat(followerSync.isAnswered()).isFalse();
        rig.sync(leader);
        assertThat(followerSync.response().assignment())
                .isEqualTo(share(second.response().memberId(), 2));
        assertThat(rig.heartbeat(first)).isEqualTo(Errors.ILLEGAL_GENERATION);
    }

    @Test
    void anAssignmentIsHandedOutOnlyOnceStored() {
        var joined = rig.newcomer().response();
        rig.table.hold();
        var sync = rig.sync(joined);
        assertThat(sync.isAnswered()).isFalse();
        assertThat(rig.state()).isEqualTo("CompletingRebalance");

        rig.table.release();
        assertThat(rig.state()).isEqualTo("Stable");
        assertThat(sync.response().assignment()).isEqualTo(share(joined.memberId(), 1));
    }

    @Test
    void aRefusedAssignmentStartsAnotherRebalance() {
        var joined = rig.newcomer().response();
        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        assertThat(rig.sync(joined).response().errorCode()).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE.code());
        assertThat(rig.state()).isEqualTo("PreparingRebalance");
    }

    @Test
    void aStableGroupCarriesOnAfterARestart() {
        var pair = rig.stablePair(null, null);
        var before = rig.describe();
        rig.restart();

        assertThat(rig.describe()).isEqualTo(before);
        rig.advanceWithHeartbeats(SESSION_MILLIS, pair.get(0));
        assertThat(rig.heartbeat(pair.get(0))).isEqualTo(Errors.REBALANCE_IN_PROGRESS);
        assertThat(rig.heartbeat(pair.get(1))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void heartbeatsKeepASessionAliveAndWriteNothing() {
        var member = rig.stableAlone();
        int writes = rig.table.writes();
        rig.advanceWithHeartbeats(10L * SESSION_MILLIS, member);
        assertThat(rig.heartbeat(member)).isEqualTo(Errors.NONE);
        rig.sim.advance(SESSION_MILLIS - 1);
        assertThat(rig.state()).isEqualTo("Stable");
        assertThat(rig.table.writes()).isEqualTo(writes);

        rig.sim.advance(1);
        assertThat(rig.state()).isEqualTo("Empty");
    }

    @Test
    void aMemberThatSendsHeartbeatsButNeverJoinsIsDroppedAtTheRebalanceTimeout() {
        var stuck = rig.stableAlone();
        var waiting = rig.newcomer();
        rig.advanceWithHeartbeats(REBALANCE_MILLIS - 1, stuck);
        assertThat(waiting.isAnswered()).isFalse();

        rig.sim.advance(1);
        assertThat(waiting.response().leader()).isEqualTo(waiting.response().memberId());
        assertThat(rig.heartbeat(stuck)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aLeaderThatNeverAssignsIsDropped() {
        var first = rig.stableAlone();
        var follower = rig.newcomer();
        var leader = rig.join(join(first.memberId())).response();
        var sync = rig.sync(follower.response());
        rig.advanceWithHeartbeats(REBALANCE_MILLIS, leader);

        assertThat(sync.response().errorCode()).isEqualTo(Errors.REBALANCE_IN_PROGRESS.code());
        assertThat(rig.heartbeat(leader)).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
    }

    @Test
    void aPromisedIdHoldsUpARebalanceUntilItLapses() {
        var member = rig.stableAlone();
        String promised = rig.join(join("")).response().memberId();
        var rejoin = rig.join(join(member.memberId()));
        assertThat(rejoin.isAnswered()).isFalse();

        rig.sim.advance(SESSION_MILLIS);
        assertThat(rejoin.response().members()).hasSize(1);
        assertThat(rig.join(join(promised)).response().errorCode()).isEqualTo(Errors.UNKNOWN_MEMBER_ID.code());
    }

    @Test
    void theInitialDelayStretchesWhileMembersArrive() {
        GroupRig delayed = new GroupRig(1, 3_000);
        var first = delayed.newcomer();
        delayed.sim.advance(2_000);
        delayed.newcomer();
        delayed.sim.advance(3_999);
        assertThat(first.isAnswered()).isFalse();

        delayed.sim.advance(1);
        assertThat(first.response().generationId()).isEqualTo(1);
        assertThat(first.response().members()).hasSize(2);
    }

    @Test
    void aFollowerCausesARebalanceOnlyIfItsMetadataChanged() {
        var follower = rig.stablePair(null, null).get(1);
        assertThat(rig.join(join(follower.memberId())).response()).isEqualTo(follower);
        assertThat(rig.state()).isEqualTo("Stable");

        var changed = join(follower.memberId());
        changed.protocols().find("range").setMetadata(new byte[] {1});
        assertThat(rig.join(changed).isAnswered()).isFalse();
        assertThat(rig.state()).isEqualTo("PreparingRebalance");
    }

    @Test
    void theProtocolIsTheMostPreferredOfThoseThatAllSupport() {
        var first = rig.newcomer("range", "sticky").response();
        rig.newcomer("private", "sticky", "range");
        rig.newcomer("sticky", "range");
        assertThat(rig.join(join(first.memberId(), "range", "sticky"))
                        .response()
                        .protocolName())
                .isEqualTo("sticky");
    }

    @Test
    void joinsThatDoNotFitAreRefusedAndChangeNothing() {
        rig.stableAlone();
        assertThat(List.of(
                        join("", "other"),
                        join("").setProtocolType("connect"),
                        join("").setSessionTimeoutMs(5_999),
                        join("").setGroupId(""),
                        join("stranger")))
                .map(request -> Errors.forCode(rig.join(request).response().errorCode()))
                .containsExactly(
                        Errors.INCONSISTENT_GROUP_PROTOCOL,
                        Errors.INCONSISTENT_GROUP_PROTOCOL,
                        Errors.INVALID_SESSION_TIMEOUT,
                        Errors.INVALID_GROUP_ID,
                        Errors.UNKNOWN_MEMBER_ID);
        assertThat(rig.state()).isEqualTo("Stable");
    }

    @Test
    void aRepeatedJoinAnswersTheOneThatItReplaces() {
        var leader = rig.stablePair(null, null).get(0);
        var abandoned = rig.join(join(leader.memberId()));
        assertThat(rig.join(join(leader.memberId())).isAnswered()).isFalse();
        assertThat(abandoned.response().errorCode()).isEqualTo(Errors.REBALANCE_IN_PROGRESS.code());
    }

    @Test
    void theLastLeaveIsAcknowledgedOnlyOnceStored() {
        var member = rig.stableAlone();
        rig.table.hold();
        var leave = rig.send(GroupRequests.leave(member.memberId(), null), 5, LeaveGroupResponseData.class);
        assertThat(leave.isAnswered()).isFalse();

        rig.table.release();
        rig.sim.settle();
        assertThat(leave.response().errorCode()).isZero();
        rig.restart();
        assertThat(rig.state()).isEqualTo("Empty");
    }
}
