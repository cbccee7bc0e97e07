package dev.weir.pipeline;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.PipelineGraph;
import dev.weir.pipeline.engine.PipelineEngine;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.host.PipelineStatus;
import dev.weir.pipeline.metrics.MetricsMapping;
import dev.weir.pipeline.metrics.PrometheusExport;
import dev.weir.pipeline.runtime.PipelineRun;
import dev.weir.pipeline.stages.OutputWriter;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Supplier;

/** A running pipeline. Any thread may call it. It keeps the JVM alive until it has ended. */
public final class Pipeline implements AutoCloseable {
    private record Pending(long records, List<String> waitingFor, boolean stalled, List<PipelineStatus.Sink> sinks) {}

    private final PipelineRun run;
    private final PipelineGraph graph;
    private final Instant started = Instant.now();

    Pipeline(PipelineRun run, PipelineGraph graph) {
        this.run = run;
        this.graph = graph;
    }

    /** The metrics of whichever pipelines there are at each scrape. Their names must differ. */
    @Internal
    public static MultiCollector metricsOf(Supplier<? extends Collection<Pipeline>> pipelines) {
        return metricsOf(pipelines, List.of());
    }

    @Internal
    public static MultiCollector metricsOf(
            Supplier<? extends Collection<Pipeline>> pipelines, List<MetricsMapping> mappings) {
        return () -> PrometheusExport.of(
                pipelines.get().stream()
                        .map(pipeline -> pipeline.graph.scope().meters())
                        .toList(),
                mappings);
    }

    /** Whether every input and output is connected, and the pipeline is not stopping. */
    public boolean isReady() {
        return run.isReady();
    }

    /** The sum over all components of a counter such as {@code output_sent}. */
    public long count(String metric) {
        return graph.scope().meters().total(metric, Map.of());
    }

    /** In words, what the unacknowledged records are waiting for. */
    public List<String> waitingFor() {
        return run.ask(PipelineEngine::waitingFor).join().orElse(List.of());
    }

    /**
     * Waits for the pipeline's own thread, for a few seconds at most.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on methods too.
    @Internal
    public PipelineStatus status() {
        return statusWith(askPending().join());
    }

    /**
     * Asks them all before it waits for any, so that many take no longer than one.
     *
     * @hidden
     */
    @SuppressWarnings("InvalidBlockTag") // Javadoc takes it on methods too.
    @Internal
    public static Map<String, PipelineStatus> statusesOf(Map<String, Pipeline> pipelines) {
        Map<String, CompletableFuture<Optional<Pending>>> asked = new HashMap<>();
        pipelines.forEach((name, pipeline) -> asked.put(name, pipeline.askPending()));
        Map<String, PipelineStatus> statuses = new HashMap<>();
        pipelines.forEach((name, pipeline) -> statuses.put(
                name, pipeline.statusWith(requireNonNull(asked.get(name)).join())));
        return statuses;
    }

    private CompletableFuture<Optional<Pending>> askPending() {
        return run.ended().isDone()
                ? CompletableFuture.completedFuture(Optional.of(new Pending(0, List.of(), false, List.of())))
                : run.ask(engine -> new Pending(
                        engine.unacknowledged(),
                        engine.waitingFor(),
                        engine.isStalled(),
                        graph.sinks().stream().map(Pipeline::statusOf).toList()));
    }

    private PipelineStatus statusWith(Optional<Pending> pending) {
        PipelineGraph.Outline outline = graph.outline();
        return new PipelineStatus(
                started,
                outline.input(),
                outline.output(),
                outline.orderings(),
                outline.computesKeys(),
                outline.threads(),
                batchesByTrigger(),
                run.admitted(),
                graph.written(),
                pending.map(Pending::sinks).orElse(List.of()),
                pending.map(Pending::stalled).orElse(true),
                pending.map(Pending::records),
                graph.destinations().stream()
                        .mapToInt(OutputWriter::writesInFlight)
                        .sum(),
                graph.scheduler().budget().used(),
                graph.scheduler().budget().limit(),
                pending.map(Pending::waitingFor).orElse(List.of()),
                graph.scope()
                        .lastError()
                        .get()
                        .map(error -> new PipelineStatus.Failure(
                                Instant.ofEpochMilli(error.atMillis()),
                                error.path(),
                                error.message().get())));
    }

    private static PipelineStatus.Sink statusOf(PipelineGraph.Sink sink) {
        OutputWriter writer = sink.stage().destination();
        return new PipelineStatus.Sink(
                writer.path(),
                sink.kind(),
                writer.address(),
                writer.sent(),
                writer.isConnected(),
                writer.lastWriteFailed(),
                sink.stage().oldestWrite(),
                sink.failuresAreHandled());
    }

    private Map<String, Long> batchesByTrigger() {
        Map<String, Long> counts = new TreeMap<>();
        for (FlushTrigger trigger : FlushTrigger.values()) {
            String mechanism = trigger.name().toLowerCase(Locale.ROOT);
            long count = graph.scope().meters().total("batch_created", Map.of("mechanism", mechanism));
            if (count > 0) {
                counts.put(mechanism, count);
            }
        }
        return counts;
    }

    /**
     * Takes no more from the inputs, beyond a read that is under way. What it has read is still written, and it keeps its
     * connections, its partitions and its place in each input.
     */
    public void pause() {
        run.setPaused(true);
    }

    public void resume() {
        run.setPaused(false);
    }

    public boolean isPaused() {
        return run.isPaused();
    }

    /** Whether other pipelines of the process may need this one to finish their own writes. */
    @Internal
    public boolean readsInproc() {
        return graph.readsInproc();
    }

    /** Starts the shutdown: stop reading, flush, drain within {@code shutdown_timeout}, commit, close. */
    public void requestStop() {
        run.requestStop();
    }

    /**
     * Completes when the inputs have ended or the pipeline has stopped, and its components are closed. The value is why
     * it failed, if it did; a shutdown that gave up on records at its deadline has failed.
     */
    public CompletableFuture<Optional<String>> ended() {
        return run.ended().copy();
    }

    /** Waits for {@link #ended}. */
    public Optional<String> awaitEnd() throws InterruptedException {
        try {
            return run.ended().get();
        } catch (ExecutionException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Stops the pipeline and waits for its end. */
    @Override
    public void close() {
        requestStop();
        run.ended().join();
    }
}
