package dev.weir.pipeline;

import dev.weir.pipeline.api.Internal;
import dev.weir.pipeline.assembly.Assembly;
import dev.weir.pipeline.engine.Engine;
import dev.weir.pipeline.flow.Trigger;
import dev.weir.pipeline.host.PipelineStatus;
import dev.weir.pipeline.metrics.Snapshots;
import dev.weir.pipeline.runtime.Run;
import dev.weir.pipeline.stages.Destination;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.time.Instant;
import java.util.Collection;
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
    private final Run run;
    private final Assembly assembly;
    private final Instant started = Instant.now();

    Pipeline(Run run, Assembly assembly) {
        this.run = run;
        this.assembly = assembly;
    }

    /** The metrics of whichever pipelines there are at each scrape. Their names must differ. */
    @Internal
    public static MultiCollector metricsOf(Supplier<? extends Collection<Pipeline>> pipelines) {
        return () -> Snapshots.of(pipelines.get().stream()
                .map(pipeline -> pipeline.assembly.site().meters())
                .toList());
    }

    /** Whether every input and output is connected, and the pipeline is not stopping. */
    public boolean isReady() {
        return run.isReady();
    }

    /** The sum over all components of a counter such as {@code output_sent}. */
    public long count(String metric) {
        return assembly.site().meters().total(metric, Map.of());
    }

    /** In words, what the unacknowledged records are waiting for. */
    public List<String> waitingFor() {
        return run.ask(Engine::waitingFor).orElse(List.of());
    }

    /** Waits for the pipeline's own thread, for a few seconds at most. */
    @Internal
    public PipelineStatus status() {
        record Pending(long records, List<String> waitingFor) {}
        Optional<Pending> pending = run.ended().isDone()
                ? Optional.of(new Pending(0, List.of()))
                : run.ask(engine -> new Pending(engine.unacknowledged(), engine.waitingFor()));
        Assembly.Outline outline = assembly.outline();
        return new PipelineStatus(
                started,
                outline.input(),
                outline.output(),
                outline.orderings(),
                outline.computesKeys(),
                outline.threads(),
                batchesByTrigger(),
                pending.map(Pending::records),
                assembly.destinations().stream()
                        .mapToInt(Destination::writesInFlight)
                        .sum(),
                assembly.flow().budget().used(),
                assembly.flow().budget().limit(),
                pending.map(Pending::waitingFor).orElse(List.of()),
                assembly.site()
                        .lastError()
                        .get()
                        .map(error -> new PipelineStatus.Failure(
                                Instant.ofEpochMilli(error.atMillis()),
                                error.path(),
                                error.message().get())));
    }

    private Map<String, Long> batchesByTrigger() {
        Map<String, Long> counts = new TreeMap<>();
        for (Trigger trigger : Trigger.values()) {
            String mechanism = trigger.name().toLowerCase(Locale.ROOT);
            long count = assembly.site().meters().total("batch_created", Map.of("mechanism", mechanism));
            if (count > 0) {
                counts.put(mechanism, count);
            }
        }
        return counts;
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
