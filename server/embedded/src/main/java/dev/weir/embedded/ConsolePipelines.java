package dev.weir.embedded;

import static java.util.Objects.requireNonNull;

import dev.weir.console.source.PipelineState;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.host.PipelineStatus;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A node's pipelines in the console's terms. */
final class ConsolePipelines {
    private static final Duration LONGEST_SOUND_WRITE = Duration.ofSeconds(10);

    private ConsolePipelines() {}

    static List<PipelineState> of(PipelineDirectory directory) {
        Map<String, PipelineState> states = new HashMap<>();
        directory
                .refusals()
                .forEach((name, refusal) -> states.put(
                        name,
                        new PipelineState(
                                name,
                                PipelineState.Phase.FAILED,
                                null,
                                new PipelineState.Fault(refusal.atMillis(), "config", refusal.reason()))));
        Map<String, Pipeline> pipelines = directory.pipelines();
        Pipeline.statusesOf(pipelines)
                .forEach(
                        (name, status) -> states.put(name, stateOf(name, requireNonNull(pipelines.get(name)), status)));
        return List.copyOf(states.values());
    }

    private static PipelineState stateOf(String name, Pipeline pipeline, PipelineStatus status) {
        PipelineState.Phase phase = phaseOf(pipeline, status);
        List<String> ordering = status.orderings().stream()
                .map(each -> each.name().toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
        long errors = Stream.of("input_connection_failed", "input_connection_lost", "processor_error", "output_error")
                .mapToLong(pipeline::count)
                .sum();
        var work = new PipelineState.Work(
                new PipelineState.Shape(
                        status.input(), status.output(), ordering, status.computesKeys(), status.threads()),
                status.started().toEpochMilli(),
                new PipelineState.Counts(
                        status.admitted(),
                        status.written(),
                        pipeline.count("output_sent"),
                        pipeline.count("output_batch_sent"),
                        errors,
                        status.batchesByTrigger()),
                new PipelineState.InFlight(
                        status.unacknowledged().orElse(null),
                        status.writesInFlight(),
                        status.bufferedBytes(),
                        status.maxBytes()),
                status.waitingFor(),
                status.sinks().stream()
                        .map(sink -> new PipelineState.Sink(
                                sink.path(), sink.kind(), sink.address().orElse(null), phaseOf(sink), sink.written()))
                        .toList(),
                pipeline.isPaused());
        return new PipelineState(
                name,
                phase,
                work,
                status.lastFailure()
                        .map(failure -> new PipelineState.Fault(
                                failure.time().toEpochMilli(), failure.path(), failure.message()))
                        .orElse(null));
    }

    static PipelineState.Phase phaseOf(Pipeline pipeline, PipelineStatus status) {
        if (pipeline.ended().isDone()) {
            return pipeline.ended().join().isEmpty() ? PipelineState.Phase.FINISHED : PipelineState.Phase.FAILED;
        }
        if (!pipeline.isReady()) {
            return PipelineState.Phase.CONNECTING;
        }
        boolean hasRecords = status.unacknowledged().orElse(0L) > 0;
        if (status.stalled() || status.sinks().stream().anyMatch(sink -> stopsRecords(sink, hasRecords))) {
            return PipelineState.Phase.STUCK;
        }
        return pipeline.isPaused() ? PipelineState.Phase.PAUSED : PipelineState.Phase.RUNNING;
    }

    /** Behind an input that does not replay, an output that is down has no records waiting for it: they are all refused. */
    private static boolean stopsRecords(PipelineStatus.Sink sink, boolean hasRecords) {
        if (sink.kind().equals("reject") && !hasRecords) {
            return false;
        }
        PipelineState.SinkPhase phase = phaseOf(sink);
        return phase == PipelineState.SinkPhase.HANGING
                || (phase != PipelineState.SinkPhase.OK && !sink.failuresAreHandled());
    }

    private static PipelineState.SinkPhase phaseOf(PipelineStatus.Sink sink) {
        if (!sink.connected()) {
            return PipelineState.SinkPhase.CONNECTING;
        }
        if (sink.oldestWrite().compareTo(LONGEST_SOUND_WRITE) > 0) {
            return PipelineState.SinkPhase.HANGING;
        }
        // Refusing is all that a reject output is for.
        boolean asIntended = sink.kind().equals("reject") && sink.failuresAreHandled();
        return sink.lastWriteFailed() && !asIntended ? PipelineState.SinkPhase.FAILING : PipelineState.SinkPhase.OK;
    }
}
