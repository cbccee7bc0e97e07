package dev.weir.broker.group;

import static dev.weir.broker.group.GroupRequests.TOPIC;
import static dev.weir.broker.group.GroupRequests.commit;
import static dev.weir.broker.group.GroupRequests.commitAs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.broker.transaction.link.TransactionEnroller;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestPartition;
import org.apache.kafka.common.message.TxnOffsetCommitRequestData.TxnOffsetCommitRequestTopic;
import org.apache.kafka.common.message.TxnOffsetCommitResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class GroupOffsetsTest {
    private static final EnrolmentResult ENROLLED = new EnrolmentResult(
            Errors.NONE, new TransactionNumber(1), TransactionParticipants.ofGroup(GroupRequests.GROUP));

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

    private Call<TxnOffsetCommitResponseData> commitInTransaction(long offset, TransactionEnroller enroller) {
        var partition = new TxnOffsetCommitRequestPartition().setCommittedOffset(offset);
        var request = new TxnOffsetCommitRequestData()
                .setGroupId(GroupRequests.GROUP)
                .setTransactionalId("t")
                .setTopics(
                        List.of(new TxnOffsetCommitRequestTopic().setName(TOPIC).setPartitions(List.of(partition))));
        var call = Call.send(
                List.of(rig.groups.transactions().commitHandler(rig.catalog, enroller)),
                rig.table.loop(),
                request,
                3,
                TxnOffsetCommitResponseData.class);
        rig.sim.settle();
        return call;
    }

    private void commitTransaction() {
        var marker = new TransactionMarker(
                new ProducerIdentity(0, (short) 0), ENROLLED.number(), TransactionDecision.COMMIT, 0);
        rig.groups.transactions().endTransaction(GroupRequests.GROUP, marker, stored -> {});
        rig.sim.settle();
    }

    @Test
    void aMarkerWaitsForTheWritesThatDecideWhatItStores() {
        rig.table.hold();
        commitInTransaction(1, (enrolment, done) -> done.accept(ENROLLED));
        commitTransaction();
        rig.table.release();
        rig.sim.settle();
        assertThat(rig.committed(TOPIC)).isEqualTo(1);

        commitInTransaction(2, (enrolment, done) -> done.accept(ENROLLED));
        rig.table.hold();
        rig.send(commit(TOPIC, 3, ""), 9, OffsetCommitResponseData.class);
        commitTransaction();
        rig.table.release();
        rig.sim.settle();
        assertThat(rig.committed(TOPIC)).isEqualTo(3);
    }

    @Test
    void aTransactionalCommitDoesNotOutliveItsMarkerWhenTheNodeLeadsAgain() {
        List<Consumer<EnrolmentResult>> asked = new ArrayList<>();
        var late = commitInTransaction(1, (enrolment, done) -> asked.add(done));
        rig.sim.on(rig.table.loop(), () -> {
            rig.groups.resign(GroupRig.LANE);
            rig.groups.lead(GroupRig.LANE, rig.table);
        });
        commitTransaction();

        asked.get(0).accept(ENROLLED);
        rig.sim.settle();

        assertThat(late.response().topics().get(0).partitions().get(0).errorCode())
                .isEqualTo(Errors.NOT_COORDINATOR.code());
        assertThat(rig.table.size()).isZero();
    }

    @Test
    void aCopyForLagEndsEvenIfTheCoordinatorResignsMeanwhile() {
        for (int i = 0; i < 300; i++) {
            rig.commit(commit(TOPIC, 1, "").setGroupId("group-" + i));
        }
        var copy = rig.groups.progress(false).get(0);
        rig.sim.settle();
        assertThat(copy).isNotDone();

        rig.sim.on(rig.table.loop(), () -> rig.groups.resign(GroupRig.LANE));
        rig.sim.advance(1);

        assertThat(copy).isCompleted();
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
