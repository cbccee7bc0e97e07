package dev.weir.log.batch;

import java.util.List;
import org.apache.kafka.common.protocol.Errors;

/**
 * Why a batch is refused.
 *
 * @param recordErrors the records at fault, in order; empty if the fault is the whole batch's
 */
public record BatchRejection(Errors error, String message, List<RecordError> recordErrors) {
    /** Clients fail the other records of the batch with another error, which says that they may be sent again. */
    public record RecordError(int index, Errors error, String message) {}

    public static BatchRejection of(Errors error, String message) {
        return new BatchRejection(error, message, List.of());
    }

    /** As in Kafka, a bad timestamp anywhere decides the batch's error. */
    static BatchRejection of(List<RecordError> recordErrors) {
        RecordError decisive = recordErrors.stream()
                .filter(recordError -> recordError.error() == Errors.INVALID_TIMESTAMP)
                .findFirst()
                .orElse(recordErrors.get(0));
        return new BatchRejection(decisive.error(), decisive.message(), recordErrors);
    }
}
