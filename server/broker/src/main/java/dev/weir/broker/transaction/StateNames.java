package dev.weir.broker.transaction;

import dev.weir.broker.transaction.state.TransactionMetadata;
import dev.weir.log.transaction.TransactionDecision;
import java.util.Set;

/** Kafka's names for the states of a transactional id. */
final class StateNames {
    /** The last two are passing states of Kafka's coordinator. A filter may name them, and they match nothing. */
    private static final Set<String> ALL = Set.of(
            "Empty",
            "Ongoing",
            "PrepareCommit",
            "PrepareAbort",
            "CompleteCommit",
            "CompleteAbort",
            "Dead",
            "PrepareEpochFence");

    private StateNames() {}

    static boolean isKnown(String name) {
        return ALL.contains(name);
    }

    static String of(TransactionMetadata state) {
        if (state.ending() != null && !state.isOpen()) {
            return state.ending().decision() == TransactionDecision.COMMIT ? "PrepareCommit" : "PrepareAbort";
        }
        return switch (state.phase()) {
            case EMPTY -> "Empty";
            case OPEN -> "Ongoing";
            case COMMITTED -> "CompleteCommit";
            case ABORTED -> "CompleteAbort";
        };
    }
}
