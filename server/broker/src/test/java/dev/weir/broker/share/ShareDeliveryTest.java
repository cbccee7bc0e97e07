package dev.weir.broker.share;

import static dev.weir.broker.share.Acknowledgements.ACCEPT;
import static dev.weir.broker.share.Acknowledgements.REJECT;
import static dev.weir.broker.share.Acknowledgements.RELEASE;
import static dev.weir.broker.share.Acknowledgements.RENEW;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.share.ShareConnection.Delivery;
import dev.weir.broker.share.ShareConnection.Outcome;
import dev.weir.broker.share.link.ShareOrder;
import dev.weir.log.share.DeliveryOutcome;
import dev.weir.log.transaction.TransactionDecision;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ListOffsetsRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What share consumers of one partition are given. No time passes unless a test says so. */
class ShareDeliveryTest {
    private ShareRig rig;
    private ShareConnection first;
    private ShareConnection second;

    @BeforeEach
    void connect() throws IOException {
        rig = new ShareRig(1, 1);
        first = new ShareConnection(rig, 0);
        second = new ShareConnection(rig, 1);
    }

    @AfterEach
    void disconnect() {
        first.close();
        second.close();
        rig.assertNothingIsHeld();
    }

    @Test
    void aFetchWakesOnNewRecordsOnAReleaseAndOnAnExpiredLock() {
        assertThat(second.fetch(10)).isNull();
        rig.append(0, 2);
        assertThat(second.settled()).containsExactly(0L, 1L);

        assertThat(first.fetch(10)).isNull();
        assertThat(second.acknowledge(RELEASE, 0)).isEqualTo(Errors.NONE);
        assertThat(first.deliveries()).containsExactly(new Delivery(0, 0, 2, "job"));

        assertThat(first.fetch(first.request(10, List.of(new Outcome(0, 0, ACCEPT)))))
                .isNull();
        rig.simulation.advance(29_990);
        assertThat(first.settled()).isNull();
        rig.simulation.advance(20);
        assertThat(first.deliveries()).containsExactly(new Delivery(0, 1, 2, "job"));
        assertThat(second.acknowledge(ACCEPT, 1)).isEqualTo(Errors.INVALID_RECORD_STATE);
    }

    @Test
    void aWaitingFetchSetsOneAlarmAndReadsNothing() {
        int alarms = rig.simulation.pendingAlarms();
        long bytesRead = rig.disk.bytesRead();
        assertThat(first.fetch(10)).isNull();
        assertThat(rig.simulation.pendingAlarms()).isEqualTo(alarms + 1);
        assertThat(rig.disk.bytesRead()).isEqualTo(bytesRead);
    }

    @Test
    void aRenewedLockLastsAsLongAgain() {
        rig.append(0, 1);
        first.fetch(1);
        second.fetch(1);
        rig.simulation.advance(20_000);
        assertThat(first.acknowledge(RENEW, 0)).isEqualTo(Errors.NONE);
        rig.simulation.advance(29_000);
        assertThat(second.settled()).isNull();
        rig.set("share.renew.acknowledge.enable", false);
        assertThat(first.acknowledge(RENEW, 0)).isEqualTo(Errors.INVALID_RECORD_STATE);
        rig.simulation.advance(2000);
        assertThat(second.settled()).containsExactly(0L);
    }

    @Test
    void aRecordThatKeepsFailingIsGivenUpAndItsNeighboursAreNot() {
        rig.append(0, 8);
        List<Long> accepted = new ArrayList<>();
        int deliveries = 0;
        for (List<Long> given = first.fetch(100); given != null; given = first.fetch(100)) {
            boolean crashes = given.contains(3L);
            deliveries += crashes ? 1 : 0;
            accepted.addAll(crashes ? List.of() : given);
            first.acknowledge(
                    crashes ? RELEASE : ACCEPT,
                    given.stream().mapToLong(offset -> offset).toArray());
        }
        assertThat(deliveries).isEqualTo(5);
        assertThat(accepted).containsExactlyInAnyOrder(0L, 1L, 2L, 4L, 5L, 6L, 7L);
        assertThat(rig.state(0).total(DeliveryOutcome.EXHAUSTED)).isOne();
    }

    @Test
    void noMoreRecordsAreLockedThanTheGroupAllows() {
        rig.set("share.partition.max.record.locks", 100);
        rig.append(0, 150);
        assertThat(first.fetch(500)).hasSize(100);
        assertThat(second.fetch(500)).isNull();
        first.acknowledge(REJECT, 7, 8);
        assertThat(second.settled()).containsExactly(100L, 101L);
    }

    @Test
    void readCommittedWaitsForATransactionAndPassesOverAnAbortedOne() {
        rig.set("share.isolation.level", "read_committed");
        rig.transact(1, TransactionDecision.ABORT);
        rig.transact(2, null);
        assertThat(first.fetch(10)).isNull();
        rig.simulation.advance(1);
        assertThat(first.settled()).isNull();
        rig.endTransaction(2, TransactionDecision.COMMIT);
        assertThat(first.settled()).containsExactly(2L);
        first.acknowledge(ACCEPT, 2);
        assertThat(rig.describe(0).unfinished()).isZero();
    }

    @Test
    void deletedRecordsAreNeitherDeliveredAgainNorSent() {
        rig.append(0, 10);
        first.fetch(4);
        int wholeBatch = first.responseBytes();
        rig.delete(0, 6, () -> {});
        rig.simulation.settle();
        assertThat(first.acknowledge(RELEASE, 0, 1, 2, 3)).isEqualTo(Errors.NONE);
        assertThat(second.fetch(10)).containsExactly(6L, 7L, 8L, 9L);
        assertThat(second.responseBytes()).isLessThan(wholeBatch);
        assertThat(rig.state(0).total(DeliveryOutcome.DELETED)).isEqualTo(6);
    }

    @Test
    void aRightThatIsWithdrawnBetweenTheGuardAndTheHandlerEndsTheSessionsDeliveries() {
        rig.append(0, 10);
        assertThat(first.fetch(1)).containsExactly(0L);
        assertThat(first.fetch(1)).containsExactly(1L);
        rig.catalog.changeAccess();
        assertThat(first.fetch(1)).containsExactly(2L);

        first.mayRead = false;
        first.start(first.request(1, List.of()));
        rig.simulation.settle();
        assertThat(first.fetchErrors()).containsExactly(Errors.TOPIC_AUTHORIZATION_FAILED);
        assertThat(first.responseBytes()).isZero();

        first.mayRead = true;
        assertThat(first.fetch(1)).containsExactly(3L);
    }

    @Test
    void aRefusedAcknowledgementChangesNothing() {
        rig.append(0, 4);
        first.fetch(2);
        second.fetch(2);
        assertThat(first.acknowledge(ACCEPT, 1, 0)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(first.acknowledge((byte) 9, 0)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(first.acknowledge(ACCEPT, 0, 2)).isEqualTo(Errors.INVALID_RECORD_STATE);
        assertThat(first.acknowledge(ACCEPT, 0, 4)).isEqualTo(Errors.INVALID_REQUEST);
        assertThat(rig.locked(0)).isEqualTo(4);
        assertThat(rig.describe(0).unfinished()).isEqualTo(4);
    }

    @Test
    void anAcknowledgementThatAFullDiskRefusesIsReportedAndItsRecordComesAgain() {
        for (int batches = 0; batches < 200; batches++) {
            rig.append(0, 20);
        }
        rig.disk.limitTo(rig.disk.usedBytes());
        // Small writes go on for as long as the journal has room.
        long offset;
        Errors outcome;
        do {
            offset = first.fetch(1).get(0);
            outcome = first.acknowledge(ACCEPT, offset);
        } while (outcome == Errors.NONE);
        assertThat(outcome).isEqualTo(Errors.KAFKA_STORAGE_ERROR);
        rig.disk.limitTo(Long.MAX_VALUE / 2);
        rig.simulation.advance(5000);
        assertThat(second.fetch(1)).containsExactly(offset);
    }

    @Test
    void aLimitOfNoBytesTakesNoRecords() {
        rig.append(0, 1);
        assertThat(first.fetch(first.request(5, List.of()).setMaxBytes(0))).isEmpty();
        assertThat(first.fetch(first.request(5, List.of()).setMaxBytes(1))).containsExactly(0L);
    }

    @Test
    void aFetchBelowItsMinimumDoesNotReadTheDiskAgainAndAgain() throws IOException {
        rig.append(0, 3);
        rig.losePower();
        rig.delete(0, 1, () -> {});
        rig.simulation.settle();
        first = new ShareConnection(rig, 0);
        assertThat(first.fetch(first.request(5, List.of()).setMinBytes(100_000)))
                .isNull();
        rig.simulation.advance(60_000);
        // The records have left memory by then, so they go out with the next fetch, which does not wait again.
        assertThat(first.settled()).isEmpty();
        assertThat(first.fetch(first.request(5, List.of()).setMinBytes(100_000)))
                .containsExactly(1L, 2L);
    }

    @Test
    void aResetVoidsLocksAndALateOrderDoesNotUndoIt() {
        rig.append(0, 4);
        first.fetch(4);
        assertThat(rig.order(ShareOrder.Kind.RESET, 100, 0, 2).startOffset()).isEqualTo(2);
        assertThat(first.acknowledge(ACCEPT, 2)).isEqualTo(Errors.INVALID_RECORD_STATE);
        assertThat(rig.order(ShareOrder.Kind.REMOVE, 99, 0, 0).error()).isEqualTo(Errors.FENCED_STATE_EPOCH);
        assertThat(second.fetch(4)).containsExactly(2L, 3L);
    }

    @Test
    void aFetchWaitsUntilTheGroupHasBegun() {
        rig.order(ShareOrder.Kind.REMOVE, 0, 0);
        rig.append(0, 2);
        assertThat(first.fetch(4)).isNull();
        rig.order(ShareOrder.Kind.INITIALIZE, 0, ListOffsetsRequest.LATEST_TIMESTAMP);
        assertThat(first.settled()).isNull();
        rig.append(0, 1);
        assertThat(first.settled()).containsExactly(2L);
    }

    @Test
    void fewerBytesThanTheMinimumGoOutWhenTheWaitEnds() {
        rig.append(0, 1);
        assertThat(first.fetch(first.request(10, List.of()).setMinBytes(5000).setMaxWaitMs(100)))
                .isNull();
        rig.simulation.advance(100);
        assertThat(first.settled()).containsExactly(0L);
    }

    @Test
    void withTheBudgetUsedUpRecordsGoOutOneAtATime() {
        rig.append(0, 10);
        first.fetch(1);
        rig.budget.setLimitBytes(1);
        first.start(first.request(10, List.of()));
        assertThat(first.settled()).containsExactly(1L);
    }
}
