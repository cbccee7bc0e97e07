package dev.weir.pipeline.host;

import dev.weir.pipeline.api.Ordering;
import java.time.Duration;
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
 * @param admitted messages that have gone on from the inputs, so without those that are only read ahead
 * @param written messages that the outputs have confirmed. One that fans out counts once, when all have it.
 * @param sinks none once it has ended
 * @param stalled whether a partition has had nothing acknowledged for longer than batching explains, or it was too busy to say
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
        long admitted,
        long written,
        List<Sink> sinks,
        boolean stalled,
        Optional<Long> unacknowledged,
        int writesInFlight,
        long bufferedBytes,
        long maxBytes,
        List<String> waitingFor,
        Optional<Failure> lastFailure) {
    /**
     * An output that wraps no other.
     *
     * @param oldestWrite for how long the oldest write in flight has been out
     * @param failuresAreHandled whether a {@code fallback} or {@code drop_on} acts on them
     */
    public record Sink(
            String path,
            String kind,
            Optional<String> address,
            long written,
            boolean connected,
            boolean lastWriteFailed,
            Duration oldestWrite,
            boolean failuresAreHandled) {}

    /** The message holds none of the config's secrets. */
    public record Failure(Instant time, String path, String message) {}
}
