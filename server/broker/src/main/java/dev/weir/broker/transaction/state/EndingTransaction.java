package dev.weir.broker.transaction.state;

import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;

/** A transaction that is decided, and whose participants may still lack their markers. */
public record EndingTransaction(
        ProducerIdentity producer,
        TransactionNumber number,
        TransactionDecision decision,
        TransactionParticipants participants) {

    public TransactionMarker marker(int coordinatorEpoch) {
        return new TransactionMarker(producer, number, decision, coordinatorEpoch);
    }
}
