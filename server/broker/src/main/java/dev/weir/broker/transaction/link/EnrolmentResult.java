package dev.weir.broker.transaction.link;

import dev.weir.log.transaction.TransactionNumber;
import org.apache.kafka.common.protocol.Errors;

/**
 * The answer to an {@link EnrolmentRequest}. Every participant that it lists is certain to be sent the transaction's marker,
 * and has already stored the markers of earlier ones.
 */
public record EnrolmentResult(Errors error, TransactionNumber number, TransactionParticipants participants) {

    public static EnrolmentResult refused(Errors error) {
        return new EnrolmentResult(error, TransactionNumber.NONE, TransactionParticipants.NONE);
    }

    /**
     * Kafka's error for a write to a partition or group, or NONE.
     *
     * @param knowsAbortable whether the client's version has TRANSACTION_ABORTABLE
     */
    public Errors errorForWriteTo(TransactionParticipants target, boolean knowsAbortable) {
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
