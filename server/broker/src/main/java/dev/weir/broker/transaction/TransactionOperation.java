package dev.weir.broker.transaction;

import dev.weir.broker.transaction.state.TransactionRules;
import dev.weir.broker.transaction.state.TransactionTransition;
import java.util.function.Consumer;
import java.util.function.Function;

/** One request to a transactional id, or its own upkeep: a rule to apply in its turn, and who hears the result. */
record TransactionOperation(
        Kind kind, Function<TransactionRules, TransactionTransition> rule, Consumer<TransactionTransition> done) {

    /** How an operation stands to markers that are on their way. */
    enum Kind {
        /** Is answered after them, so that a new instance finds its predecessor's transaction over. */
        INITIALISE(false, true),
        /** Is stored beside them but answered after them, so that no write overtakes a marker. */
        ENROL(true, true),
        /** By an administrator, who expects readers to be free once it is answered. */
        FORCED_ABORT(false, true),
        /** A commit, an abort or a timeout. It is answered as soon as the decision is stored. */
        END(false, false);

        final boolean startsBeforeMarkers;
        final boolean answersAfterMarkers;

        Kind(boolean startsBeforeMarkers, boolean answersAfterMarkers) {
            this.startsBeforeMarkers = startsBeforeMarkers;
            this.answersAfterMarkers = answersAfterMarkers;
        }
    }
}
