package dev.weir.broker.transaction.state;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.link.Participants;
import dev.weir.log.transaction.Decision;
import dev.weir.log.transaction.ProducerIdentity;
import dev.weir.log.transaction.TransactionNumber;
import org.jspecify.annotations.Nullable;

/**
 * The state of one transactional id. A transaction may be open while the one before it is still ending, so that its
 * first write and that one's markers are synced side by side.
 *
 * @param previous who the producer was before its own request, or a timeout, raised its epoch. That identity may
 *     repeat the request or resume, until the next transaction begins
 * @param number of the newest transaction
 * @param startMillis of the newest transaction, or -1 in {@link Phase#EMPTY}
 * @param participants of the open transaction
 */
public record Transactor(
        ProducerIdentity producer,
        ProducerIdentity previous,
        int timeoutMillis,
        Phase phase,
        TransactionNumber number,
        long startMillis,
        Participants participants,
        @Nullable Ending ending,
        long updatedMillis) {

    public boolean isOpen() {
        return phase == Phase.OPEN;
    }

    public Transactor withoutEnding() {
        return new Transactor(
                producer, previous, timeoutMillis, phase, number, startMillis, participants, null, updatedMillis);
    }

    Transactor initialised(ProducerIdentity next, ProducerIdentity resumable, int newTimeoutMillis, long nowMillis) {
        return new Transactor(
                next, resumable, newTimeoutMillis, Phase.EMPTY, number, -1, Participants.NONE, ending, nowMillis);
    }

    /** Begins a transaction if none is open. */
    Transactor with(Participants added, long nowMillis) {
        return new Transactor(
                producer,
                ProducerIdentity.NONE,
                timeoutMillis,
                Phase.OPEN,
                isOpen() ? number : number.next(),
                isOpen() ? startMillis : nowMillis,
                participants.plus(added),
                ending,
                nowMillis);
    }

    /** The producer goes on as {@code next}. If that differs, the markers fence what it was. */
    Transactor ended(Decision decision, ProducerIdentity next, long nowMillis) {
        invariant(ending == null, "a transaction ended before the markers of the last one were stored");
        boolean fences = !next.equals(producer);
        ProducerIdentity marked = new ProducerIdentity(producer.id(), (short) (producer.epoch() + (fences ? 1 : 0)));
        return new Transactor(
                next,
                fences ? producer : ProducerIdentity.NONE,
                timeoutMillis,
                Phase.after(decision),
                number,
                isOpen() ? startMillis : nowMillis,
                Participants.NONE,
                isOpen() ? new Ending(marked, number, decision, participants) : null,
                nowMillis);
    }
}
