package dev.weir.broker.transaction.state;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.link.TransactionParticipants;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionDecision;
import dev.weir.log.transaction.TransactionNumber;
import org.jspecify.annotations.Nullable;

/**
 * The state of one transactional id. A transaction may be open while the one before it is still ending, so that its
 * first write and that one's markers are synced side by side.
 *
 * @param previous who the producer was before its own request, or a timeout, raised its epoch. That identity may
 *     repeat the request or resume, until the next transaction begins
 * @param number of the newest transaction
 * @param startMillis of the newest transaction, or -1 in {@link TransactionPhase#EMPTY}
 * @param participants of the open transaction
 */
public record TransactionMetadata(
        ProducerIdentity producer,
        ProducerIdentity previous,
        int timeoutMillis,
        TransactionPhase phase,
        TransactionNumber number,
        long startMillis,
        TransactionParticipants participants,
        @Nullable EndingTransaction ending,
        long updatedMillis) {

    public boolean isOpen() {
        return phase == TransactionPhase.OPEN;
    }

    public TransactionMetadata withoutEnding() {
        return new TransactionMetadata(
                producer, previous, timeoutMillis, phase, number, startMillis, participants, null, updatedMillis);
    }

    TransactionMetadata initialised(
            ProducerIdentity next, ProducerIdentity resumable, int newTimeoutMillis, long nowMillis) {
        return new TransactionMetadata(
                next,
                resumable,
                newTimeoutMillis,
                TransactionPhase.EMPTY,
                number,
                -1,
                TransactionParticipants.NONE,
                ending,
                nowMillis);
    }

    /** Begins a transaction if none is open. */
    TransactionMetadata with(TransactionParticipants added, long nowMillis) {
        return new TransactionMetadata(
                producer,
                ProducerIdentity.NONE,
                timeoutMillis,
                TransactionPhase.OPEN,
                isOpen() ? number : number.next(),
                isOpen() ? startMillis : nowMillis,
                participants.plus(added),
                ending,
                nowMillis);
    }

    /** The producer goes on as {@code next}. If that differs, the markers fence what it was. */
    TransactionMetadata ended(TransactionDecision decision, ProducerIdentity next, long nowMillis) {
        invariant(ending == null, "a transaction ended before the markers of the last one were stored");
        boolean fences = !next.equals(producer);
        ProducerIdentity marked = new ProducerIdentity(producer.id(), (short) (producer.epoch() + (fences ? 1 : 0)));
        return new TransactionMetadata(
                next,
                fences ? producer : ProducerIdentity.NONE,
                timeoutMillis,
                TransactionPhase.after(decision),
                number,
                isOpen() ? startMillis : nowMillis,
                TransactionParticipants.NONE,
                isOpen() ? new EndingTransaction(marked, number, decision, participants) : null,
                nowMillis);
    }
}
