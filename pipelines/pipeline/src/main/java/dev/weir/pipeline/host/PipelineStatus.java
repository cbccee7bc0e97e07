package dev.weir.pipeline.host;

import dev.weir.pipeline.api.Ordering;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A pipeline at one moment. Its counters are in {@code Pipeline.count}.
 *
 * @param input the name of the outermost input, such as {@code kafka} or {@code broker}
 * @param orderings one, unless its inputs differ
 * @param computesKeys whether {@code pipeline.partitioning} gives the keys
 * @param batchesByTrigger how many batches were formed for each reason, such as {@code count} or {@code period}
 * @param unacknowledged empty if the pipeline was too busy to say
 */
public record PipelineStatus(
        Instant started,
        String input,
        String output,
        Set<Ordering> orderings,
        boolean computesKeys,
        int threads,
        Map<String, Long> batchesByTrigger,
        Optional<Long> unacknowledged,
        int writesInFlight,
        long bufferedBytes,
        long maxBytes,
        List<String> waitingFor,
        Optional<Failure> lastFailure) {
    /** The message holds none of the config's secrets. */
    public record Failure(Instant time, String path, String message) {}
}
