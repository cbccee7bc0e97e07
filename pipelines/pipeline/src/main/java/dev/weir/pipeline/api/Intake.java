package dev.weir.pipeline.api;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * The pipeline, as an input sees it. Most inputs need only {@link #connected} and {@link #submit}; those that commit
 * positions {@link #open} partitions. Any thread may call it. Only Weir implements it, and later versions may add methods.
 */
public interface Intake {
    /** The pipeline is not ready until each of its inputs has called this. */
    void connected();

    /** For an input that reconnects by itself. Logs the cause, and makes the pipeline not ready. */
    void disconnected(Throwable cause);

    /**
     * Waits for room, and then hands over one batch without a key. All that an input submits is one partition.
     *
     * @return completes when everything derived from the batch is written, and fails if it was given up. Actions chained
     *     to it run on the engine's thread and must not block.
     * @throws InterruptedException also when the pipeline is stopping
     */
    CompletableFuture<Void> submit(List<Message> batch) throws InterruptedException;

    /**
     * Says that the source sends no more until something that was {@linkplain #submit submitted} is acknowledged. Until the
     * next submission, the outputs' batches then do not wait to fill.
     */
    void blockedOnAcknowledgements();

    /**
     * Starts a sequence of records that is ordered, paused and checkpointed by itself.
     *
     * @param name for logs, such as {@code orders/3}
     */
    <P> Partition<P> open(String name);

    /** Waits until a partition that had no room may have some, the pipeline is stopping, or the time is up. */
    void awaitRoom(Duration timeout) throws InterruptedException;

    boolean isStopping();
}
