package dev.weir.embedded;

import dev.weir.console.source.PipelineState;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.host.PipelineStatus;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** A node's pipelines in the console's terms. */
final class ConsolePipelines {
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
        directory.pipelines().forEach((name, pipeline) -> states.put(name, stateOf(name, pipeline)));
        return List.copyOf(states.values());
    }

    private static PipelineState stateOf(String name, Pipeline pipeline) {
        PipelineState.Phase phase = phaseOf(pipeline);
        PipelineStatus status = pipeline.status();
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
                        pipeline.count("input_received"),
                        pipeline.count("output_sent"),
                        pipeline.count("output_batch_sent"),
                        errors,
                        status.batchesByTrigger()),
                new PipelineState.InFlight(
                        status.unacknowledged().orElse(null),
                        status.writesInFlight(),
                        status.bufferedBytes(),
                        status.maxBytes()),
                status.waitingFor());
        return new PipelineState(
                name,
                phase,
                work,
                status.lastFailure()
                        .map(failure -> new PipelineState.Fault(
                                failure.time().toEpochMilli(), failure.path(), failure.message()))
                        .orElse(null));
    }

    private static PipelineState.Phase phaseOf(Pipeline pipeline) {
        if (pipeline.ended().isDone()) {
            return pipeline.ended().join().isEmpty() ? PipelineState.Phase.FINISHED : PipelineState.Phase.FAILED;
        }
        return pipeline.isReady() ? PipelineState.Phase.RUNNING : PipelineState.Phase.CONNECTING;
    }
}
