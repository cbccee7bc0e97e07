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
public record Step(Errors error, boolean writes, @Nullable Transactor state) {

    /** Told from other refusals by identity. */
    public static final Step NOTHING_TO_COMMIT = refuse(Errors.INVALID_TXN_STATE);

    public static Step refuse(Errors error) {
        return new Step(error, false, null);
    }

    static Step keep(@Nullable Transactor state) {
        return new Step(Errors.NONE, false, state);
    }

    static Step store(@Nullable Transactor state) {
        return new Step(Errors.NONE, true, state);
    }

    /** Who the client is from now on, or {@link ProducerIdentity#NONE} after a refusal. */
    public ProducerIdentity producer() {
        return state == null ? ProducerIdentity.NONE : state.producer();
    }
}
