package dev.weir.broker.transaction.link;

import dev.weir.log.transaction.TransactionNumber;
import org.apache.kafka.common.protocol.Errors;

/**
 * The answer to an {@link Enrolment}. Every participant that it lists is certain to be sent the transaction's marker,
 * and has already stored the markers of earlier ones.
 */
public record Enrolled(Errors error, TransactionNumber number, Participants participants) {

    public static Enrolled refused(Errors error) {
        return new Enrolled(error, TransactionNumber.NONE, Participants.NONE);
    }

    /**
     * Kafka's error for a write to a partition or group, or NONE.
     *
     * @param knowsAbortable whether the client's version has TRANSACTION_ABORTABLE
     */
    public Errors errorForWriteTo(Participants target, boolean knowsAbortable) {
        if (error == Errors.NONE && !participants.containsAll(target)) {
            return knowsAbortable ? Errors.TRANSACTION_ABORTABLE : Errors.INVALID_TXN_STATE;
        }
        return error == Errors.PRODUCER_FENCED ? Errors.INVALID_PRODUCER_EPOCH : error;
    }

    /** Whether the coordinator could not answer just now. Each API has its own error for that. */
    public boolean isWorthRetrying() {
        return error == Errors.CONCURRENT_TRANSACTIONS
                || error == Errors.COORDINATOR_NOT_AVAILABLE
                || error == Errors.NOT_COORDINATOR;
    }
}
