package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.TOPIC;
import static dev.weir.broker.group.GroupRequests.commit;
import static dev.weir.broker.group.GroupRequests.commitAs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.ProposalOutcome;
import java.util.List;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupOffsetsTest {
    private final GroupRig rig = new GroupRig();

    @Test
    void aCommitIsInvisibleUntilStoredAndThenSurvivesARestart() {
        rig.table.hold();
        var commit = rig.send(commit(TOPIC, 42, "née"), 9, OffsetCommitResponseData.class);
        assertThat(commit.isAnswered()).isFalse();
        assertThat(rig.committed(TOPIC)).isEqualTo(-1);
        assertThat(rig.state()).isEqualTo("Dead");

        rig.table.release();
        rig.sim.settle();
        assertThat(GroupRig.errorOf(commit)).isEqualTo(Errors.NONE);
        rig.restart();
        var fetched = rig.fetch(TOPIC, 7);
        assertThat(fetched.committedOffset()).isEqualTo(42);
        assertThat(fetched.committedLeaderEpoch()).isEqualTo(7);
        assertThat(fetched.metadata()).isEqualTo("née");
    }

    @ParameterizedTest
    @EnumSource(
            names = {"APPLIED", "MEMORY_FULL", "UNKNOWN"},
            mode = EnumSource.Mode.EXCLUDE)
    void aFailedCommitIsRetriableAndChangesNothing(ProposalOutcome outcome) {
        rig.commit(commit(TOPIC, 1, null));
        rig.table.answerWith(outcome);
        assertThat(rig.commit(commit(TOPIC, 2, "")))
                .isEqualTo(
                        outcome == ProposalOutcome.OFFLINE || outcome == ProposalOutcome.NOT_LEADER
                                ? Errors.NOT_COORDINATOR
                                : Errors.COORDINATOR_NOT_AVAILABLE);
        assertThat(rig.committed(TOPIC)).isEqualTo(1);
    }

    @Test
    void afterAWriteOfUnknownFateNothingIsAnsweredUntilTheTableIsLoadedAgain() {
        rig.commit(commit(TOPIC, 1, null));
        rig.table.answerWith(ProposalOutcome.UNKNOWN);
        assertThat(rig.commit(commit(TOPIC, 2, ""))).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);

        rig.table.answerWith(ProposalOutcome.APPLIED);
        assertThat(rig.fetch(TOPIC, 1).errorCode()).isEqualTo(Errors.NOT_COORDINATOR.code());
        assertThat(rig.delete()).isEqualTo(Errors.NOT_COORDINATOR);
        rig.restart();
        assertThat(rig.committed(TOPIC)).isEqualTo(1);
    }

    @Test
    void badCommitsAreRefused() {
        assertThat(rig.commit(commit(TOPIC, 1, "é".repeat(2049)))).isEqualTo(Errors.OFFSET_METADATA_TOO_LARGE);
        assertThat(rig.commit(commit("missing", 1, ""))).isEqualTo(Errors.UNKNOWN_TOPIC_OR_PARTITION);
        var fromMember = commit(TOPIC, 1, "").setGenerationIdOrMemberEpoch(1);
        assertThat(rig.commit(fromMember)).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        assertThat(GroupRig.errorOf(rig.send(fromMember, 8, OffsetCommitResponseData.class)))
                .isEqualTo(Errors.ILLEGAL_GENERATION);
        assertThat(rig.table.size()).isZero();
        assertThat(rig.commit(commit(TOPIC, 1, "é".repeat(2048)))).isEqualTo(Errors.NONE);
    }

    @Test
    void aMemberMayCommitUntilItsGenerationEnds() {
        var member = rig.stableAlone();
        assertThat(rig.commit(commit(TOPIC, 1, ""))).isEqualTo(Errors.UNKNOWN_MEMBER_ID);
        rig.newcomer();
        assertThat(rig.commit(commitAs(member, TOPIC, 2))).isEqualTo(Errors.NONE);

        var unassigned = rig.join(GroupRequests.join(member.memberId())).response();
        assertThat(rig.commit(commitAs(member, TOPIC, 3))).isEqualTo(Errors.ILLEGAL_GENERATION);
        assertThat(rig.commit(commitAs(unassigned, TOPIC, 4))).isEqualTo(Errors.REBALANCE_IN_PROGRESS);
        assertThat(rig.committed(TOPIC)).isEqualTo(2);
    }

    @Test
    void aDeletedTopicTakesItsOffsetsWithIt() {
        rig.commit(commit(TOPIC, 5, ""));
        rig.groups.topicDeleted(rig.catalog.delete(TOPIC));
        rig.catalog.create(TOPIC);
        assertThat(rig.committed(TOPIC)).isEqualTo(-1);
        assertThat(rig.table.size()).isZero();
    }

    @Test
    void aDeletionTakesTheCommitsBeforeItAndSparesThoseAfter() {
        rig.catalog.create("before");
        rig.catalog.create("after");
        rig.commit(commit(TOPIC, 1, ""));
        rig.table.hold();
        rig.post(commit("before", 2, ""), 9, OffsetCommitResponseData.class);
        rig.postDelete();
        rig.send(commit("after", 3, ""), 9, OffsetCommitResponseData.class);
        rig.table.release();
        rig.sim.settle();

        assertThat(List.of(TOPIC, "before", "after")).map(rig::committed).containsExactly(-1L, -1L, 3L);
        rig.restart();
        assertThat(List.of(TOPIC, "before", "after")).map(rig::committed).containsExactly(-1L, -1L, 3L);
    }

    @Test
    void onlyAnEmptyGroupIsDeletedAndAFullDiskIsNoObstacle() {
        assertThat(rig.delete()).isEqualTo(Errors.GROUP_ID_NOT_FOUND);
        var member = rig.stableAlone();
        rig.commit(commitAs(member, TOPIC, 1));
        assertThat(rig.delete()).isEqualTo(Errors.NON_EMPTY_GROUP);

        rig.table.answerWith(ProposalOutcome.DISK_FULL);
        rig.leave(member.memberId(), null);
        assertThat(rig.delete()).isEqualTo(Errors.NONE);
        assertThat(rig.state()).isEqualTo("Dead");
        assertThat(rig.table.size()).isZero();
    }
}
