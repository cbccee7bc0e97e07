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
        /** It is connected, but records do not get through. */
        STUCK,
        PAUSED,
        CONNECTING,
        FINISHED,
        FAILED
    }

    public record Work(
            Shape shape,
            long startedAtMillis,
            Counts counts,
            InFlight inFlight,
            List<String> waitingFor,
            List<Sink> sinks,
            boolean paused) {}

    public enum SinkPhase {
        OK,
        CONNECTING,
        FAILING,
        HANGING
    }

    public record Sink(String path, String kind, @Nullable String address, SinkPhase phase, long written) {}

    public record Shape(String input, String output, List<String> ordering, boolean computesKeys, int threads) {}

    /** Since the start. {@code batched} is the messages in all the {@code batches}, so it counts each copy of a fan-out. */
    public record Counts(
            long received, long sent, long batched, long batches, long errors, Map<String, Long> batchesByTrigger) {}

    /** {@code records} is null if the pipeline was too busy to say. */
    public record InFlight(@Nullable Long records, int writes, long bytes, long maxBytes) {}

    public record Fault(long atMillis, String component, String message) {}
}
