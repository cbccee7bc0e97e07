package dev.weir.pipeline.api;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * One sequence of source records, such as a Kafka partition or a Kinesis shard. The engine never looks inside a position
 * {@code P}: records are in the order in which they were sent. Only Weir implements this.
 */
public interface Partition<P> {
    /** Never blocks or refuses, so stop reading this partition while it {@linkplain #hasRoom has no room}. */
    void send(List<SourceRecord<P>> records);

    boolean hasRoom();

    /** Says that the next record cannot be read. The reason is logged, and shown for as long as the partition is open. */
    void blocked(String reason);

    /**
     * For an input whose acknowledgements an abort can take back. What processors remember about the records sent after
     * this call, such as the keys of {@code dedupe}, counts only if the transaction completes with true.
     */
    void joinTransaction(CompletableFuture<Boolean> committed);

    /** How far the records sent before this call have got. */
    CompletableFuture<Checkpoint<P>> checkpoint();

    /** Says that no more records will come. Completes when all that were sent are acknowledged, or on shutdown. */
    CompletableFuture<Checkpoint<P>> finish();

    /**
     * Gives the partition up: flushes its records and waits for them. Completes by the deadline, or by the pipeline's
     * shutdown deadline if that is sooner; writes that are still out then are cancelled.
     */
    CompletableFuture<Checkpoint<P>> revoke(Duration deadline);
}
