package dev.weir.broker.transaction;

import static dev.weir.log.Invariants.invariant;

import dev.weir.broker.transaction.state.EndingTransaction;
import dev.weir.log.transaction.TransactionMarker;
import dev.weir.log.transaction.TransactionNumber;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sees one id's markers to their participants, and tries again for as long as any of them refuses. */
final class MarkerDelivery {
    private static final Logger LOG = LoggerFactory.getLogger(MarkerDelivery.class);
    private static final long RETRY_MILLIS = 500;

    private final String transactionalId;
    private final CoordinatorContext context;
    private final Runnable attemptEnded;
    private TransactionNumber newest = TransactionNumber.NONE;
    private State state = State.DONE;

    MarkerDelivery(String transactionalId, CoordinatorContext context, Runnable attemptEnded) {
        this.transactionalId = transactionalId;
        this.context = context;
        this.attemptEnded = attemptEnded;
    }

    State state() {
        return state;
    }

    /** Does nothing for an ending that it has been given before. */
    void start(EndingTransaction ending) {
        if (ending.number().isAfter(newest)) {
            invariant(state == State.DONE, "markers were sent before those of the last transaction were stored");
            newest = ending.number();
            state = State.UNDER_WAY;
            attempt(ending);
        }
    }

    /** For an id that is forgotten, whose numbers begin again. */
    void reset() {
        newest = TransactionNumber.NONE;
    }

    private void attempt(EndingTransaction ending) {
        TransactionMarker marker = ending.marker(context.lane().leaderEpoch());
        context.markerSender()
                .deliver(
                        marker,
                        ending.participants(),
                        stored -> context.loop().execute(() -> onAttemptComplete(ending, stored)));
    }

    private void onAttemptComplete(EndingTransaction ending, boolean stored) {
        boolean failedBefore = state == State.FAILING;
        state = stored ? State.DONE : State.FAILING;
        if (!stored && context.lane().isOnline()) {
            if (!failedBefore) {
                LOG.warn(
                        "Transactional id '{}' waits for a lane that is offline, full or between leaders to take its marker",
                        transactionalId);
            }
            context.loop().schedule(RETRY_MILLIS, () -> attempt(ending));
        }
        attemptEnded.run();
    }

    enum State {
        DONE,
        UNDER_WAY,
        /** An attempt has failed, and none has succeeded since. */
        FAILING
    }
}
