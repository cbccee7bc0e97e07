package dev.weir.broker.transaction.state;

import dev.weir.log.transaction.TransactionDecision;

/** How far a producer's newest transaction has come. */
public enum TransactionPhase {
    /** There has been none since the producer was initialised. */
    EMPTY(0),
    OPEN(1),
    COMMITTED(2),
    ABORTED(3);

    final byte code;

    TransactionPhase(int code) {
        this.code = (byte) code;
    }

    static TransactionPhase after(TransactionDecision decision) {
        return decision == TransactionDecision.COMMIT ? COMMITTED : ABORTED;
    }
}
