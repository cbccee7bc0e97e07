package dev.weir.log.batch;

import org.apache.kafka.common.protocol.Errors;

/**
 * Why a batch is refused.
 *
 * @param recordIndex the first record at fault, or -1 if the fault is the whole batch's
 */
public record Rejection(Errors error, String message, int recordIndex) {
    public static Rejection of(Errors error, String message) {
        return new Rejection(error, message, -1);
    }
}
