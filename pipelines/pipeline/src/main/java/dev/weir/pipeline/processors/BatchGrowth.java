package dev.weir.pipeline.processors;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ProcessingAttempt;
import java.io.IOException;
import java.util.List;

/**
 * Bounds the results of a step that runs on each message of a batch. Each result has its own limit, but their sum has
 * none. Once they weigh much, they are serialised and counted as they come.
 */
final class BatchGrowth {
    private static final long MOST_UNCOUNTED_BYTES = 2 << 20;

    private final boolean isNeeded;
    private long weight;
    private long countedBytes;

    BatchGrowth(List<Message> batch) {
        isNeeded = batch.size() > 1;
        countedBytes = isNeeded ? ProcessingAttempt.current().expandedBytes() : 0;
    }

    /** Throws {@link IOException} if the batch has no room for what was made of this message. */
    void count(Message source, List<Message> results) throws IOException, InterruptedException {
        if (!isNeeded) {
            return;
        }
        try {
            count(source, results, countedBytes);
        } finally {
            countedBytes = ProcessingAttempt.current().expandedBytes();
        }
    }

    /** For steps that run at the same time. Each gives what its own attempt had expanded when it began. */
    synchronized void count(Message source, List<Message> results, long expandedBefore)
            throws IOException, InterruptedException {
        if (isNeeded && weight <= MOST_UNCOUNTED_BYTES) {
            for (Message result : results) {
                weight += result.weightBeyond(source);
            }
        }
        if (weight > MOST_UNCOUNTED_BYTES) {
            long growth = results.stream().mapToLong(Message::compact).sum() - source.compact();
            // The step may have counted some of that itself.
            ProcessingAttempt attempt = ProcessingAttempt.current();
            attempt.expand(Math.max(0, growth - (attempt.expandedBytes() - expandedBefore)));
        }
    }
}
