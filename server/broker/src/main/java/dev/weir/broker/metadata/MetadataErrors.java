package dev.weir.broker.metadata;

import dev.weir.log.ProposalOutcome;
import dev.weir.log.memory.StateBudget;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.ApiError;

/** What a client is told when the metadata lane does not take a write. */
public final class MetadataErrors {
    static final ApiError MEMORY_FULL =
            new ApiError(Errors.POLICY_VIOLATION, "The memory for clients' state is full. " + StateBudget.CURE + ".");

    private MetadataErrors() {}

    public static ApiError of(ProposalOutcome outcome) {
        return switch (outcome) {
            case APPLIED -> ApiError.NONE;
            case DISK_FULL ->
                new ApiError(Errors.KAFKA_STORAGE_ERROR, "The broker's disk is full. Free some space and retry.");
            case MEMORY_FULL -> MEMORY_FULL;
            case OFFLINE ->
                new ApiError(Errors.KAFKA_STORAGE_ERROR, "The metadata lane is offline. See the broker's log.");
            case NOT_LEADER -> new ApiError(Errors.NOT_CONTROLLER, "The metadata has a new leader. Retry.");
            case UNKNOWN ->
                new ApiError(
                        Errors.REQUEST_TIMED_OUT,
                        "The metadata lane stopped or lost its leader, and the change may yet appear.");
        };
    }
}
