package dev.weir.broker.transaction.state;

import dev.weir.broker.transaction.link.Participants;
import dev.weir.log.transaction.Decision;
import dev.weir.log.transaction.Marker;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionNumber;

/** A transaction that is decided, and whose participants may still lack their markers. */
public record Ending(
        ProducerIdentity producer, TransactionNumber number, Decision decision, Participants participants) {

    public Marker marker(int coordinatorEpoch) {
        return new Marker(producer, number, decision, coordinatorEpoch);
    }
}
