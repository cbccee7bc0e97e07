package dev.weir.broker.transaction.state;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.link.EnrolmentRequest;
import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.time.LaneTime;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionNumber;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's answers to a transactional producer, for an id as it is at one moment.
 *
 * @param current null for an id that is not known
 * @param spareProducerId one that nobody has had, whenever the id is new or {@linkplain #isEpochExhausted may need one}
 */
public record TransactionRules(@Nullable TransactionMetadata current, long nowMillis, long spareProducerId) {
    /** The epoch above it is kept for the markers that fence it. */
    static final int LAST_EPOCH = Short.MAX_VALUE - 1;
    /** A takeover aborts in one epoch and starts in the next. */
    private static final int TAKEOVER_EPOCHS = 2;
    /** With the longest names, this keeps the stored record within a few megabytes. */
    private static final int MAX_GROUPS = 100;

    public static boolean isEpochExhausted(TransactionMetadata state) {
        return state.producer().epoch() + TAKEOVER_EPOCHS > LAST_EPOCH;
    }

    /** The asker is {@link ProducerIdentity#NONE} for a new instance, which takes over from whoever holds the id. */
    public TransactionTransition initialise(ProducerIdentity asker, int timeoutMillis) {
        ProducerIdentity none = ProducerIdentity.NONE;
        if (current == null) {
            ProducerIdentity first = new ProducerIdentity(spareProducerId, (short) 0);
            return TransactionTransition.store(new TransactionMetadata(
                    first,
                    none,
                    timeoutMillis,
                    TransactionPhase.EMPTY,
                    TransactionNumber.NONE,
                    -1,
                    TransactionParticipants.NONE,
                    null,
                    nowMillis));
        }
        ProducerIdentity holder = current.producer();
        ProducerIdentity next;
        if (asker.equals(none)) {
            next = bumpEpoch(holder, current.isOpen() ? TAKEOVER_EPOCHS : 1);
        } else if (asker.equals(holder)) {
            next = bumpEpoch(holder, 1);
        } else if (asker.equals(current.previous())) {
            next = holder;
        } else {
            return TransactionTransition.refuse(Errors.PRODUCER_FENCED);
        }
        TransactionMetadata closed =
                current.isOpen() ? current.ended(TransactionDecision.ABORT, next, nowMillis) : current;
        return TransactionTransition.store(closed.initialised(next, asker, timeoutMillis, nowMillis));
    }

    public TransactionTransition enrol(EnrolmentRequest enrolment) {
        Errors error = check(enrolment.producer());
        if (current == null || error != Errors.NONE) {
            return TransactionTransition.refuse(error);
        }
        if (!enrolment.adds() || (current.isOpen() && current.participants().containsAll(enrolment.participants()))) {
            return TransactionTransition.keep(current);
        }
        TransactionMetadata next = current.with(enrolment.participants(), nowMillis);
        return next.participants().groups().size() > MAX_GROUPS
                ? TransactionTransition.refuse(Errors.POLICY_VIOLATION)
                : TransactionTransition.store(next);
    }

    /** Version 2 of the protocol raises the epoch with every end, so that a delayed one cannot end the next. */
    public TransactionTransition end(ProducerIdentity asker, TransactionDecision decision, boolean raisesEpoch) {
        if (current != null && current.phase() != TransactionPhase.EMPTY && isRetry(current, asker)) {
            // A process that resumes a saved identity may not know which protocol its predecessor spoke.
            if (raisesEpoch
                    || (decision == TransactionDecision.COMMIT && current.phase() == TransactionPhase.COMMITTED)) {
                return repeatedEnd(current, decision);
            }
        }
        Errors error = check(asker);
        if (current == null || error != Errors.NONE) {
            return TransactionTransition.refuse(error);
        }
        // A client of version 2 that aborts cannot know whether any of its writes arrived.
        if (current.isOpen() || (raisesEpoch && decision == TransactionDecision.ABORT)) {
            return TransactionTransition.store(
                    current.ended(decision, raisesEpoch ? bumpEpoch(asker, 1) : asker, nowMillis));
        }
        return raisesEpoch ? TransactionTransition.NOTHING_TO_COMMIT : repeatedEnd(current, decision);
    }

    private static boolean isRetry(TransactionMetadata state, ProducerIdentity asker) {
        return !asker.equals(ProducerIdentity.NONE) && asker.equals(state.previous());
    }

    private static TransactionTransition repeatedEnd(TransactionMetadata state, TransactionDecision decision) {
        return state.phase() == TransactionPhase.after(decision)
                ? TransactionTransition.keep(state)
                : TransactionTransition.refuse(Errors.INVALID_TXN_STATE);
    }

    /** When {@link #expire} will have something to do. */
    public static long expiryMillis(TransactionMetadata state, long idExpirationMillis, LaneTime time) {
        long idleSinceMillis = time.agingSince(state.updatedMillis());
        return state.isOpen()
                ? time.onPresentClock(state.startMillis()) + state.timeoutMillis()
                : idleSinceMillis + Math.min(idExpirationMillis, Long.MAX_VALUE - idleSinceMillis);
    }

    /**
     * Aborts a transaction that has timed out, or forgets an id that has been idle for long enough.
     *
     * @param storeAnyway whether to write the state down even if neither is due
     */
    public TransactionTransition expire(long idExpirationMillis, LaneTime time, boolean storeAnyway) {
        if (current == null || nowMillis < expiryMillis(current, idExpirationMillis, time)) {
            return storeAnyway ? TransactionTransition.store(current) : TransactionTransition.keep(current);
        }
        return TransactionTransition.store(
                current.isOpen()
                        ? current.ended(TransactionDecision.ABORT, bumpEpoch(current.producer(), 1), nowMillis)
                        : null);
    }

    /** An administrator's abort, which fences the producer as a timeout does. */
    public TransactionTransition abort(long producerId, TransactionNumber number) {
        return current != null
                        && current.isOpen()
                        && current.producer().id() == producerId
                        && current.number().equals(number)
                ? TransactionTransition.store(
                        current.ended(TransactionDecision.ABORT, bumpEpoch(current.producer(), 1), nowMillis))
                : TransactionTransition.refuse(Errors.INVALID_PRODUCER_ID_MAPPING);
    }

    private Errors check(ProducerIdentity asker) {
        if (current == null || asker.id() != current.producer().id()) {
            return Errors.INVALID_PRODUCER_ID_MAPPING;
        }
        return asker.equals(current.producer()) ? Errors.NONE : Errors.PRODUCER_FENCED;
    }

    private ProducerIdentity bumpEpoch(ProducerIdentity producer, int epochs) {
        if (producer.epoch() + epochs <= LAST_EPOCH) {
            return new ProducerIdentity(producer.id(), (short) (producer.epoch() + epochs));
        }
        invariant(spareProducerId >= 0, "a producer ran out of epochs with no spare id");
        return new ProducerIdentity(spareProducerId, (short) 0);
    }
}
