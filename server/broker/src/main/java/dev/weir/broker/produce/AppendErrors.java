package dev.weir.broker.produce;

import dev.weir.log.batch.BatchRejection;
import dev.weir.log.partition.AppendResult;
import dev.weir.log.partition.PartitionLog;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** The protocol's error for each way in which an append can end. */
public final class AppendErrors {
    private AppendErrors() {}

    public static @Nullable BatchRejection of(AppendResult.Status status) {
        return switch (status) {
            case APPENDED, DUPLICATE -> null;
            case OUT_OF_ORDER_SEQUENCE ->
                BatchRejection.of(
                        Errors.OUT_OF_ORDER_SEQUENCE_NUMBER, "The batch does not follow the producer's last one");
            case STALE_PRODUCER_EPOCH ->
                BatchRejection.of(Errors.INVALID_PRODUCER_EPOCH, "The producer has since written with a newer epoch");
            case UNKNOWN_PRODUCER ->
                BatchRejection.of(
                        Errors.UNKNOWN_PRODUCER_ID, "A producer's first batch in a partition needs sequence 0");
            case TOO_MANY_PRODUCERS ->
                BatchRejection.of(
                        Errors.POLICY_VIOLATION,
                        "The partition has its limit of " + PartitionLog.MAX_PRODUCERS
                                + " idempotent producers, and none is idle. Reuse producers");
            case MEMORY_FULL ->
                BatchRejection.of(
                        Errors.POLICY_VIOLATION,
                        "The memory for clients' state has no room for another producer, segment or transaction. Reuse producers, trim topics that have many segments or aborted transactions, or give the node more heap (client_state_max_bytes)");
            case OUTSIDE_TRANSACTION ->
                BatchRejection.of(Errors.INVALID_TXN_STATE, "The batch is not part of the producer's open transaction");
            case UNKNOWN_PARTITION ->
                BatchRejection.of(Errors.UNKNOWN_TOPIC_OR_PARTITION, "The topic has been deleted");
            case DISK_FULL -> BatchRejection.of(Errors.KAFKA_STORAGE_ERROR, "The broker's disk is full");
            case OFFLINE ->
                BatchRejection.of(Errors.KAFKA_STORAGE_ERROR, "The partition is offline; see the broker's log");
            case NOT_LEADER ->
                BatchRejection.of(Errors.NOT_LEADER_OR_FOLLOWER, "This node no longer leads the partition");
            case OUTCOME_UNKNOWN ->
                BatchRejection.of(
                        Errors.REQUEST_TIMED_OUT,
                        "The partition went offline or lost its leader, and may have stored the batch");
        };
    }
}
