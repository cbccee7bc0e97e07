package dev.weir.broker.transaction.state;

import dev.weir.log.transaction.Decision;

/** How far a producer's newest transaction has come. */
public enum Phase {
    /** There has been none since the producer was initialised. */
    EMPTY(0),
    OPEN(1),
    COMMITTED(2),
    ABORTED(3);

    final byte code;

    Phase(int code) {
        this.code = (byte) code;
    }

    static Phase after(Decision decision) {
        return decision == Decision.COMMIT ? COMMITTED : ABORTED;
    }
}
