package dev.weir.broker.transaction.state;

import dev.weir.log.transaction.ProducerIdentity;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * What a rule decided.
 *
 * @param writes whether the state must be stored before anyone is answered
 * @param state null after a refusal, and for an id that is forgotten
 */
public record TransactionTransition(
        Errors error, boolean writes, @Nullable TransactionMetadata state) {

    /** Told from other refusals by identity. */
    public static final TransactionTransition NOTHING_TO_COMMIT = refuse(Errors.INVALID_TXN_STATE);

    public static TransactionTransition refuse(Errors error) {
        return new TransactionTransition(error, false, null);
    }

    static TransactionTransition keep(@Nullable TransactionMetadata state) {
        return new TransactionTransition(Errors.NONE, false, state);
    }

    static TransactionTransition store(@Nullable TransactionMetadata state) {
        return new TransactionTransition(Errors.NONE, true, state);
    }

    /** Who the client is from now on, or {@link ProducerIdentity#NONE} after a refusal. */
    public ProducerIdentity producer() {
        return state == null ? ProducerIdentity.NONE : state.producer();
    }
}
