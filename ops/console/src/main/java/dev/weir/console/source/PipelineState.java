package dev.weir.console.source;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One pipeline of a node.
 *
 * @param work null for a config that did not load
 */
public record PipelineState(
        String name,
        Phase phase,
        @Nullable Work work,
        @Nullable Fault lastError) {
    public enum Phase {
        RUNNING,
        CONNECTING,
        FINISHED,
        FAILED
    }

    public record Work(Shape shape, long startedAtMillis, Counts counts, InFlight inFlight, List<String> waitingFor) {}

    public record Shape(String input, String output, List<String> ordering, boolean computesKeys, int threads) {}

    /** Since the start. */
    public record Counts(long received, long sent, long batches, long errors, Map<String, Long> batchesByTrigger) {}

    /** {@code records} is null if the pipeline was too busy to say. */
    public record InFlight(@Nullable Long records, int writes, long bytes, long maxBytes) {}

    public record Fault(long atMillis, String component, String message) {}
}
