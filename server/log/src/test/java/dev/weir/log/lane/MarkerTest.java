package dev.weir.log.lane;

import static dev.weir.log.partition.AppendResult.Status.APPENDED;
import static dev.weir.log.partition.AppendResult.Status.OUTSIDE_TRANSACTION;
import static dev.weir.log.partition.AppendResult.Status.OUT_OF_ORDER_SEQUENCE;
import static dev.weir.log.partition.AppendResult.Status.STALE_PRODUCER_EPOCH;
import static dev.weir.log.sim.Batches.transactional;
import static dev.weir.log.transaction.TransactionDecision.ABORT;
import static dev.weir.log.transaction.TransactionDecision.COMMIT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.PartitionId;
import dev.weir.log.ProposalOutcome;
import dev.weir.log.partition.ActiveProducer;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.RetentionPolicy;
import dev.weir.log.sim.Batches;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a lane does with markers and transactional appends that come late, twice, or at a bad time. */
class MarkerTest {
    private static final long PRODUCER = 7;

    private final LaneRig rig = LaneRig.withPartitions(2, LaneRig.SMALL_SEGMENTS);

    MarkerTest() throws IOException {}

    private AppendResult.Status append(long transaction, int epoch, int sequence, String... values) {
        return rig.append(0, transaction, transactional(PRODUCER, epoch, sequence, values))
                .status();
    }

    private List<String> values() throws IOException {
        return rig.readAll(rig.partition(0)).stream().map(Batches.Stored::value).toList();
    }

    private void restartFromACheckpoint() throws IOException {
        rig.fill(1, 150);
        assertThat(rig.disk.files(".checkpoint")).isNotEmpty();
        rig.restartAfterPowerLoss();
    }

    private void expireProducers() {
        rig.onLoop(() -> rig.lane.expire(topic -> RetentionPolicy.FOREVER, 1));
        rig.simulation.settle();
    }

    @Test
    void aRepeatedMarkerTakesNoOffsetAndLeavesTheNextTransactionOpen() throws IOException {
        append(1, 0, 0, "a");
        rig.end(PRODUCER, 0, 1, ABORT);
        append(2, 0, 1, "b");
        restartFromACheckpoint();

        assertThat(rig.end(PRODUCER, 0, 1, ABORT)).isEqualTo(ProposalOutcome.APPLIED);

        assertThat(values()).containsExactly("a", "ABORT", "b");
        assertThat(rig.partition(0).lastStableOffset()).isEqualTo(2);
    }

    @Test
    void twoCopiesOfAMarkerInOneWriteTakeOneOffsetAndAThirdTakesNoSync() throws IOException {
        append(1, 0, 0, "a");
        var marker =
                new TransactionMarker(new ProducerIdentity(PRODUCER, (short) 0), new TransactionNumber(1), COMMIT, 0);
        rig.onLoop(() -> rig.lane.endTransaction(marker, List.of(new PartitionId(LaneRig.TOPIC, 0)), outcome -> {}));
        rig.end(PRODUCER, 0, 1, COMMIT);
        long syncs = rig.disk.syncs();

        assertThat(rig.end(PRODUCER, 0, 1, COMMIT)).isEqualTo(ProposalOutcome.APPLIED);
        assertThat(rig.disk.syncs()).isEqualTo(syncs);
        assertThat(values()).containsExactly("a", "COMMIT");
    }

    @Test
    void checkpointsCarryOnlyTheAbortsThatAreNewAndDropThoseThatAreDeleted() throws IOException {
        for (int number = 1; number <= 300; number++) {
            append(number, 0, number - 1, "a");
            rig.end(PRODUCER, 0, number, ABORT);
        }
        restartFromACheckpoint();
        assertThat(rig.partition(0).aborted().size()).isEqualTo(300);
        // The partition's own record goes into every checkpoint that follows a write to it.
        assertThat(rig.partition(0).encode().length).isLessThan(300 * 2 * Long.BYTES);

        rig.advanceStart(0, 2 * 298);
        restartFromACheckpoint();
        assertThat(rig.partition(0).aborted().overlapping(0, 600))
                .extracting("firstOffset")
                .containsExactly(596L, 598L);
    }

    @Test
    void aMarkerFromBeforeTheOpenTransactionIsIgnored() throws IOException {
        append(5, 0, 0, "a");
        rig.end(PRODUCER, 0, 4, COMMIT);

        assertThat(values()).containsExactly("a");
        assertThat(rig.partition(0).lastStableOffset()).isZero();
    }

    @Test
    void anAppendThatItsMarkerOvertookOpensNothing() throws IOException {
        rig.end(PRODUCER, 0, 1, ABORT);
        restartFromACheckpoint();

        assertThat(append(1, 0, 0, "late")).isEqualTo(OUTSIDE_TRANSACTION);
        assertThat(rig.partition(0).lastStableOffset()).isEqualTo(1);
        assertThat(rig.partition(0).aborted().size()).isZero();
    }

    @Test
    void aRetryOfAnAbortedBatchIsNotReportedAsStored() {
        append(1, 0, 0, "a");
        rig.end(PRODUCER, 0, 1, ABORT);

        assertThat(append(1, 0, 0, "a")).isEqualTo(OUTSIDE_TRANSACTION);
    }

    @Test
    void aProducerIsInOneTransactionAtATime() {
        assertThat(append(0, 0, 0, "unnumbered")).isEqualTo(OUTSIDE_TRANSACTION);
        assertThat(append(1, 0, 0, "a")).isEqualTo(APPENDED);
        assertThat(append(2, 0, 1, "next")).isEqualTo(OUTSIDE_TRANSACTION);
        assertThat(rig.append(0, Batches.idempotent(PRODUCER, 0, 1, "plain")).status())
                .isEqualTo(OUTSIDE_TRANSACTION);
    }

    @Test
    void aMarkersEpochFencesTheOldOneAndRestartsTheSequence() {
        append(1, 0, 0, "a", "b");
        rig.end(PRODUCER, 1, 1, COMMIT);

        assertThat(append(2, 0, 2, "c")).isEqualTo(STALE_PRODUCER_EPOCH);
        assertThat(append(2, 1, 2, "c")).isEqualTo(OUT_OF_ORDER_SEQUENCE);
        assertThat(append(2, 1, 0, "c")).isEqualTo(APPENDED);
    }

    @Test
    void aTransactionalAppendIsSyncedOnACachingTopic() {
        long syncs = rig.disk.syncs();
        append(1, 0, 0, "a");

        assertThat(rig.disk.syncs()).isGreaterThan(syncs);
    }

    @Test
    void aProducerExpiresOnlyWellAfterItsTransactionHasEnded() {
        append(1, 0, 0, "a");
        rig.simulation.skip(3_600_000);
        expireProducers();
        assertThat(rig.partition(0).activeProducers())
                .containsExactly(new ActiveProducer(new ProducerIdentity(PRODUCER, (short) 0), 0, 1000, -1, 0));

        rig.end(PRODUCER, 0, 1, ABORT);
        rig.simulation.skip(60_000);
        expireProducers();
        assertThat(append(1, 0, 1, "late")).isEqualTo(OUTSIDE_TRANSACTION);

        rig.simulation.skip(600_000);
        expireProducers();
        assertThat(rig.partition(0).activeProducers()).isEmpty();
    }

    @Test
    void aFullDiskTakesTheMarkerThatReadersWaitForAndKeepsItsReserveFromOthers() {
        append(1, 0, 0, "a");
        rig.disk.limitTo(rig.disk.usedBytes());
        rig.simulation.advance(1000);
        int idle = 100;
        while (rig.end(idle, 0, 1, ABORT) == ProposalOutcome.APPLIED) {
            assertThat(idle++).isLessThan(1000);
        }

        assertThat(rig.end(PRODUCER, 0, 1, COMMIT)).isEqualTo(ProposalOutcome.APPLIED);
        assertThat(rig.partition(0).lastStableOffset())
                .isEqualTo(rig.partition(0).endOffset());
    }
}
