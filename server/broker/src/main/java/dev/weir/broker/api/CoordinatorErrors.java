package dev.weir.broker.api;

import dev.weir.log.ProposalOutcome;
import org.apache.kafka.common.protocol.Errors;

/** What a coordinator of groups or transactions says of a write to its lane. */
public final class CoordinatorErrors {
    private CoordinatorErrors() {}

    /** All but a full budget make a client find its coordinator again and retry. Only NOT_COORDINATOR says "not stored". */
    public static Errors of(ProposalOutcome outcome) {
        return switch (outcome) {
            case APPLIED -> Errors.NONE;
            case MEMORY_FULL -> Errors.POLICY_VIOLATION;
            case OFFLINE, NOT_LEADER -> Errors.NOT_COORDINATOR;
            case DISK_FULL, UNKNOWN -> Errors.COORDINATOR_NOT_AVAILABLE;
        };
    }
}
