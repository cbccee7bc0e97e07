package dev.weir.broker.transaction;

import static dev.weir.log.transaction.TransactionDecision.ABORT;
import static dev.weir.log.transaction.TransactionDecision.COMMIT;
import static org.apache.kafka.common.protocol.Errors.NONE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.fakes.Call;
import dev.weir.broker.transaction.link.EnrolmentResult;
import dev.weir.log.LaneId;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.kafka.common.message.AddOffsetsToTxnRequestData;
import org.apache.kafka.common.message.AddOffsetsToTxnResponseData;
import org.apache.kafka.common.message.InitProducerIdRequestData;
import org.apache.kafka.common.message.InitProducerIdResponseData;
import org.apache.kafka.common.message.OffsetCommitRequestData;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestPartition;
import org.apache.kafka.common.message.OffsetCommitRequestData.OffsetCommitRequestTopic;
import org.apache.kafka.common.message.OffsetCommitResponseData;
import org.apache.kafka.common.message.WriteTxnMarkersRequestData;
import org.apache.kafka.common.message.WriteTxnMarkersResponseData;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the coordinator does about time, storage faults and races. Its answers are in the system tests' contract. */
class CoordinatorTest {
    private static final String ID = "writer";
    private static final List<Integer> ALL = List.of(0, 1, 2, 3);

    private final TransactionRig rig =
            new TransactionRig(1, "transactional_id_expiration_ms=60000", "group_offset_retention_ms=70000");
    private final SimProducer producer = new SimProducer(rig, ID, true);

    @BeforeEach
    void initialise() {
        assertThat(producer.initialise().settle()).isEqualTo(NONE);
    }

    private void writeEverywhere(String value) {
        assertThat(producer.produce(ALL, value).settle()).isEqualTo(NONE);
        assertThat(producer.sendOffset(0, 5).settle()).isEqualTo(NONE);
    }

    private void assertEachPartitionShows(String... values) {
        for (int partition : ALL) {
            assertThat(rig.committedValues(partition)).containsExactly(values);
            assertThat(rig.log(partition).lastStableOffset())
                    .isEqualTo(rig.log(partition).endOffset());
        }
    }

    private Call<OffsetCommitResponseData> plainCommit(long offset) {
        var topic = new OffsetCommitRequestTopic()
                .setName(rig.topic.name())
                .setPartitions(List.of(new OffsetCommitRequestPartition().setCommittedOffset(offset)));
        return rig.post(
                new OffsetCommitRequestData().setGroupId(TransactionRig.GROUP).setTopics(List.of(topic)),
                8,
                OffsetCommitResponseData.class);
    }

    @Test
    void aTransactionWaitsForThreeSyncsAndItsMarkersForNone() {
        List<Runnable> heldMarkers = new ArrayList<>();
        rig.markerSender =
                real -> (marker, participants, done) -> heldMarkers.add(() -> real.deliver(marker, participants, done));
        long before = rig.disk.syncs();

        assertThat(producer.produce(List.of(0, 2), "a").settle()).isEqualTo(NONE);
        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        assertThat(rig.disk.syncs() - before).as("begin, records, decision").isEqualTo(3);
        assertThat(rig.stateOf(ID)).isEqualTo("PrepareCommit");

        Sent<?> next = producer.produce(List.of(0, 2), "b");
        rig.sim.settle();
        assertThat(rig.stateOf(ID)).isEqualTo("Ongoing");
        assertThat(rig.disk.syncs() - before)
                .as("the next begin, beside the markers")
                .isEqualTo(4);
        assertThat(next.isAnswered()).isFalse();
        heldMarkers.forEach(Runnable::run);
        assertThat(next.settle()).isEqualTo(NONE);
        assertThat(rig.committedValues(0)).containsExactly("a");
    }

    private Call<WriteTxnMarkersResponseData> writeMarker(ProducerIdentity of, boolean commits) {
        var topic = new WriteTxnMarkersRequestData.WritableTxnMarkerTopic()
                .setName(rig.topic.name())
                .setPartitionIndexes(List.of(0));
        var marker = new WriteTxnMarkersRequestData.WritableTxnMarker()
                .setProducerId(of.id())
                .setProducerEpoch(of.epoch())
                .setTransactionResult(commits)
                .setTopics(List.of(topic));
        var call = rig.post(
                new WriteTxnMarkersRequestData().setMarkers(List.of(marker)), 1, WriteTxnMarkersResponseData.class);
        rig.sim.settle();
        return call;
    }

    private static Errors errorOf(Call<WriteTxnMarkersResponseData> call) {
        return Errors.forCode(call.response()
                .markers()
                .get(0)
                .topics()
                .get(0)
                .partitions()
                .get(0)
                .errorCode());
    }

    @Test
    void anAdministratorsAbortLosesToACommitThatIsDecided() {
        List<Runnable> heldMarkers = new ArrayList<>();
        rig.markerSender =
                real -> (marker, participants, done) -> heldMarkers.add(() -> real.deliver(marker, participants, done));
        writeEverywhere("a");
        ProducerIdentity writer = producer.identity;
        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);

        var abort = writeMarker(writer, false);
        assertThat(abort.isAnswered()).isFalse();
        heldMarkers.forEach(Runnable::run);
        rig.sim.settle();

        assertThat(errorOf(abort)).isEqualTo(Errors.INVALID_TXN_STATE);
        assertEachPartitionShows("a");
    }

    @Test
    void anAdministratorAbortsATransactionThatNoCoordinatorKnowsButCannotCommitIt() {
        rig.enroller = real -> (enrolment, done) ->
                done.accept(new EnrolmentResult(NONE, new TransactionNumber(7), enrolment.participants()));
        assertThat(producer.produce(List.of(0), "orphan").settle()).isEqualTo(NONE);

        assertThat(errorOf(writeMarker(producer.identity, true))).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(rig.log(0).lastStableOffset()).isZero();
        assertThat(errorOf(writeMarker(producer.identity, false))).isEqualTo(NONE);

        assertThat(rig.log(0).lastStableOffset()).isEqualTo(2);
        assertThat(rig.committedValues(0)).isEmpty();
    }

    @Test
    void aCommitThatOvertakesItsRecordsIsAskedOnceToTryAgain() {
        assertThat(producer.end(COMMIT).settle()).isEqualTo(Errors.CONCURRENT_TRANSACTIONS);
        writeEverywhere("a");
        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        assertEachPartitionShows("a");

        assertThat(producer.end(COMMIT).settle()).isEqualTo(Errors.CONCURRENT_TRANSACTIONS);
        assertThat(producer.end(COMMIT).settle()).isEqualTo(Errors.INVALID_TXN_STATE);
    }

    @Test
    void enrolmentsThatQueueUpShareOneSync() {
        SimProducer original = new SimProducer(rig, ID, false);
        original.identity = producer.identity;
        List<Runnable> heldMarkers = new ArrayList<>();
        rig.markerSender = real -> (marker, participants, done) -> heldMarkers.add(() -> done.accept(true));
        original.addGroup().settle();
        original.end(COMMIT).settle();
        original.end(COMMIT);
        List<Sent<?>> queued = ALL.stream()
                .<Sent<?>>map(partition -> original.addPartitions(List.of(partition)))
                .toList();
        rig.sim.settle();
        long before = rig.disk.syncs();

        heldMarkers.forEach(Runnable::run);

        assertThat(queued).extracting(Sent::settle).containsOnly(NONE);
        assertThat(rig.disk.syncs() - before).isEqualTo(1);
        rig.restartAfterPowerLoss();
        assertThat(original.produce(ALL, "a").settle()).isEqualTo(NONE);
    }

    @Test
    void laterBatchesInAPartitionDoNotAskTheCoordinator() {
        producer.produce(ALL, "a").settle();
        rig.enroller = real -> (enrolment, done) -> done.accept(EnrolmentResult.refused(Errors.UNKNOWN_SERVER_ERROR));

        assertThat(producer.produce(ALL, "b").settle()).isEqualTo(NONE);
    }

    @Test
    void aDecisionWhoseMarkersWereLostIsFinishedByTheNextStart() {
        writeEverywhere("a");
        rig.markerSender = real -> (marker, participants, done) -> {};
        Sent<?> commit = producer.end(COMMIT);
        assertThat(commit.settle()).isEqualTo(NONE);
        assertThat(rig.log(0).lastStableOffset()).isZero();

        rig.markerSender = UnaryOperator.identity();
        rig.restartAfterPowerLoss();
        rig.sim.settle();

        assertEachPartitionShows("a");
        assertThat(rig.stableOffset(0)).isEqualTo("5");
        assertThat(commit.again().settle()).isEqualTo(NONE);
    }

    @Test
    void aStartSendsNoMarkersForAnIdThatWasIdle() {
        writeEverywhere("a");
        producer.end(COMMIT).settle();
        rig.sim.advance(1000);
        List<TransactionMarker> sent = new ArrayList<>();
        rig.markerSender = real -> (marker, participants, done) -> sent.add(marker);

        rig.restartAfterPowerLoss();

        assertThat(rig.stateOf(ID)).isEqualTo("CompleteCommit");
        assertThat(sent).isEmpty();
    }

    @Test
    void aTimeoutCountsFromTheBeginningAlsoAcrossARestart() {
        writeEverywhere("a");
        rig.sim.advance(SimProducer.TIMEOUT_MILLIS / 2);
        rig.restartAfterPowerLoss();
        rig.sim.advance(SimProducer.TIMEOUT_MILLIS / 2 - 1);
        assertThat(producer.produce(ALL, "b").settle()).isEqualTo(NONE);
        assertThat(rig.stableOffset(0)).isEqualTo("UNSTABLE_OFFSET_COMMIT");

        rig.sim.advance(1);

        assertEachPartitionShows();
        assertThat(rig.stableOffset(0)).isEqualTo("-1");
        assertThat(producer.end(COMMIT).settle()).isEqualTo(Errors.INVALID_TXN_STATE);
    }

    @ParameterizedTest
    @ValueSource(longs = {365, -365})
    void aTransactionThatBeganOnAWrongClockTimesOutOnTime(long days) {
        rig.sim.skewWallClock(TimeUnit.DAYS.toMillis(days));
        rig.restartAfterPowerLoss();
        rig.sim.advance(1000);
        writeEverywhere("a");
        rig.sim.skewWallClock(0);
        rig.restartAfterPowerLoss();

        rig.sim.advance(SimProducer.TIMEOUT_MILLIS - 2000);
        assertThat(rig.stateOf(ID)).isEqualTo("Ongoing");
        rig.sim.advance(4000);
        assertEachPartitionShows();
    }

    @ParameterizedTest
    @ValueSource(longs = {365, -365})
    void idsAndOffsetsOutliveAWrongClockAndExpireOnceItIsRight(long days) {
        plainCommit(3);
        rig.sim.settle();
        rig.sim.skewWallClock(TimeUnit.DAYS.toMillis(days));
        rig.restartAfterPowerLoss();
        rig.sim.advance(20_000);
        rig.sim.skewWallClock(0);
        rig.sim.advance(20_000);
        assertThat(List.of(rig.stateOf(ID), rig.stableOffset(0))).containsExactly("Empty", "3");

        rig.sim.advance(60_000);
        assertThat(List.of(rig.stateOf(ID), rig.stableOffset(0))).containsExactly("TRANSACTIONAL_ID_NOT_FOUND", "-1");
    }

    @Test
    void anIdleIdIsForgottenForGoodAndMayBeUsedAgain() {
        writeEverywhere("a");
        producer.end(COMMIT).settle();
        long firstId = producer.identity.id();
        rig.sim.advance(59_999);
        assertThat(rig.stateOf(ID)).isEqualTo("CompleteCommit");
        rig.sim.advance(1);
        assertThat(producer.end(ABORT).settle()).isEqualTo(Errors.INVALID_PRODUCER_ID_MAPPING);
        rig.restartAfterPowerLoss();
        assertThat(rig.stateOf(ID)).isEqualTo("TRANSACTIONAL_ID_NOT_FOUND");

        producer.initialise().settle();
        assertThat(producer.identity.id()).isNotEqualTo(firstId);
        writeEverywhere("b");
        producer.end(COMMIT).settle();
        assertEachPartitionShows("a", "b");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theLastEpochIsFollowedByANewProducerId(boolean byCommit) {
        while (producer.identity.epoch() < Short.MAX_VALUE - 1) {
            producer.end(ABORT).settle();
        }
        ProducerIdentity last = producer.identity;
        writeEverywhere("old");

        Sent<?> request = byCommit ? producer.end(COMMIT) : producer.initialise();
        assertThat(request.settle()).isEqualTo(NONE);
        assertThat(producer.identity).isEqualTo(new ProducerIdentity(last.id() + 1, (short) 0));
        assertThat(rig.log(0).activeProducers().get(0).producer())
                .isEqualTo(new ProducerIdentity(last.id(), Short.MAX_VALUE));
        rig.restartAfterPowerLoss();
        assertThat(request.again().settle()).isEqualTo(NONE);

        writeEverywhere("new");
        producer.end(COMMIT).settle();
        assertEachPartitionShows(byCommit ? new String[] {"old", "new"} : new String[] {"new"});
    }

    @Test
    void aCommitInVersion2MayBeRepeatedInTheOriginalProtocol() {
        SimProducer resumed = new SimProducer(rig, ID, false);
        resumed.identity = producer.identity;
        writeEverywhere("a");
        producer.end(COMMIT).settle();

        assertThat(resumed.end(COMMIT).settle()).isEqualTo(NONE);
        assertThat(resumed.end(ABORT).settle()).isEqualTo(Errors.PRODUCER_FENCED);
    }

    @Test
    void writesThatTheAbortOvertakesLeaveNothingOpen() {
        List<Runnable> heldAnswers = new ArrayList<>();
        rig.enroller = real ->
                (enrolment, done) -> real.enrol(enrolment, answer -> heldAnswers.add(() -> done.accept(answer)));
        SimProducer original = new SimProducer(rig, ID, false);
        original.identity = producer.identity;
        original.addPartitions(ALL).settle();
        original.addGroup().settle();
        Sent<?> records = original.produce(ALL, "late");
        Sent<?> offset = original.sendOffset(0, 5);
        rig.sim.settle();
        original.end(ABORT).settle();

        heldAnswers.forEach(Runnable::run);

        assertThat(records.settle()).isEqualTo(Errors.INVALID_TXN_STATE);
        assertThat(offset.error()).isEqualTo(Errors.INVALID_TXN_STATE);
        assertEachPartitionShows();
        assertThat(rig.stableOffset(0)).isEqualTo("-1");
    }

    @Test
    void aRepeatedCommitMarkerDoesNotCommitTheNextTransaction() {
        List<Runnable> repeats = new ArrayList<>();
        rig.markerSender = real -> (marker, participants, done) -> {
            real.deliver(marker, participants, done);
            repeats.add(() -> real.deliver(marker, participants, unused -> {}));
        };
        writeEverywhere("a");
        producer.end(COMMIT).settle();
        producer.produce(ALL, "b").settle();
        producer.sendOffset(0, 9).settle();

        repeats.get(0).run();
        rig.sim.settle();
        producer.end(ABORT).settle();

        assertEachPartitionShows("a");
        assertThat(rig.stableOffset(0)).isEqualTo("5");
    }

    @Test
    void anInstanceWithAStaleEpochCannotAbortItsSuccessorsTransaction() {
        ProducerIdentity stale = producer.identity;
        producer.initialise().settle();
        writeEverywhere("a");
        var resume = new InitProducerIdRequestData()
                .setTransactionalId(ID)
                .setTransactionTimeoutMs(1000)
                .setProducerId(stale.id())
                .setProducerEpoch(stale.epoch());

        assertThat(rig.ask(resume, 5, InitProducerIdResponseData.class).errorCode())
                .isEqualTo(Errors.PRODUCER_FENCED.code());
        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        assertEachPartitionShows("a");
    }

    @Test
    void aPlainCommitThatRacesTheMarkerStandsInMemoryAndOnDisk() {
        for (int round = 0; round < 30; round++) {
            producer.sendOffset(0, 5).settle();
            Sent<?> commit = producer.end(COMMIT);
            for (int step = 0; step < round / 2; step++) {
                rig.sim.step();
            }
            plainCommit(100 + round);
            assertThat(commit.settle()).isEqualTo(NONE);

            assertThat(rig.stableOffset(0)).isEqualTo(Integer.toString(100 + round));
            rig.restartAfterPowerLoss();
            assertThat(rig.stableOffset(0)).isEqualTo(Integer.toString(100 + round));
        }
    }

    @Test
    void anOffsetDoesNotExpireWhileATransactionIsChangingIt() {
        plainCommit(3);
        rig.sim.advance(69_000);
        producer.initialise().settle();
        writeEverywhere("a");
        rig.sim.advance(9000);
        producer.end(ABORT).settle();

        assertThat(rig.stableOffset(0)).isEqualTo("3");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 4})
    void aCommitWaitsForAParticipantWhoseLaneIsDamaged(int lane) {
        writeEverywhere("a");
        rig.damaged.add(new LaneId(lane));
        rig.restartAfterPowerLoss();

        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        rig.sim.advance(61_000);
        assertThat(rig.committedValues(0)).containsExactly("a");
        assertThat(rig.stateOf(ID)).isEqualTo("PrepareCommit");
        assertThat(producer.produce(List.of(0), "b").settle()).isEqualTo(Errors.NOT_ENOUGH_REPLICAS);
        assertThat(producer.initialise().settle()).isEqualTo(Errors.CONCURRENT_TRANSACTIONS);

        rig.damaged.clear();
        rig.restartAfterPowerLoss();
        rig.sim.settle();
        assertEachPartitionShows("a");
        assertThat(rig.stableOffset(0)).isEqualTo("5");
    }

    @Test
    void aDecisionWhoseSyncFailedIsNotActedOnUntilARestartFindsIt() {
        writeEverywhere("a");
        rig.disk.failSyncsOf(path -> path.toString().contains("lane1"));
        Sent<?> commit = producer.end(COMMIT);
        assertThat(commit.settle()).isEqualTo(Errors.COORDINATOR_NOT_AVAILABLE);
        assertThat(commit.again().settle()).isEqualTo(Errors.NOT_COORDINATOR);
        assertThat(rig.log(0).endOffset()).isEqualTo(1);

        rig.disk.failSyncsOf(path -> false);
        rig.restartAfterPowerLoss();
        assertThat(commit.again().settle()).isEqualTo(NONE);
        assertEachPartitionShows("a");
    }

    @Test
    void anOpenTransactionCanEndOnAFullDisk() {
        writeEverywhere("a");
        rig.disk.limitTo(rig.disk.usedBytes());
        rig.sim.advance(1000);
        int others = 0;
        while (new SimProducer(rig, "other-" + others++, true).initialise().settle() == NONE) {
            assertThat(others).isLessThan(1000);
        }

        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        assertEachPartitionShows("a");
        assertThat(rig.stableOffset(0)).isEqualTo("5");
    }

    @Test
    void aTransactionTakesOnlySoManyGroups() {
        IntFunction<Errors> add = number -> Errors.forCode(rig.ask(
                        new AddOffsetsToTxnRequestData()
                                .setTransactionalId(ID)
                                .setProducerId(producer.identity.id())
                                .setGroupId("group-" + number),
                        4,
                        AddOffsetsToTxnResponseData.class)
                .errorCode());

        assertThat(IntStream.range(0, 100).mapToObj(add)).containsOnly(NONE);
        assertThat(add.apply(100)).isEqualTo(Errors.POLICY_VIOLATION);
        assertThat(producer.end(COMMIT).settle()).isEqualTo(NONE);
        assertThat(rig.stateOf(ID)).isEqualTo("CompleteCommit");
    }
}
