package dev.weir.pipeline.runtime;

import dev.weir.pipeline.assembly.PipelineGraph;
import dev.weir.pipeline.engine.EngineIntake;
import dev.weir.pipeline.engine.PipelineEngine;
import dev.weir.pipeline.stages.OutputWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One run of an assembled pipeline, from starting its threads to closing its components. */
public final class PipelineRun {
    /** After the drain: for the last commit, and for interrupted work to return. */
    private static final Duration COMMIT_TIME = Duration.ofSeconds(5);

    private static final Duration UNWIND_TIME = Duration.ofMillis(500);

    private final EngineLoop loop;
    private final WorkerPool workers;
    private final PipelineGraph graph;
    private final PipelineEngine engine;
    private final Duration shutdownTimeout;
    private final List<InputRunner> inputs = new ArrayList<>();
    private final Thread owner = WorkerPool.daemon("engine", this::takeTurns);
    private final CompletableFuture<Void> stopRequested = new CompletableFuture<>();
    private final CompletableFuture<Void> loopEnded = new CompletableFuture<>();
    private final CompletableFuture<Optional<String>> ended = new CompletableFuture<>();
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();

    public PipelineRun(EngineLoop loop, WorkerPool workers, PipelineGraph graph, Duration shutdownTimeout) {
        this.loop = loop;
        this.workers = workers;
        this.graph = graph;
        this.shutdownTimeout = shutdownTimeout;
        this.engine = new PipelineEngine(graph.scheduler(), graph.scope(), graph.longestPeriod());
        for (PipelineGraph.Reader reader : graph.readers()) {
            EngineIntake intake = engine.intake(reader.source(), loop);
            inputs.add(new InputRunner(reader.input(), reader.source(), intake, shutdownTimeout, this::fail));
        }
    }

    public void start() {
        for (int index = 0; index < inputs.size(); index++) {
            CompletableFuture<?>[] before = graph.readers().get(index).after().stream()
                    .map(earlier -> inputs.get(earlier).done)
                    .toArray(CompletableFuture<?>[]::new);
            inputs.get(index)
                    .start(CompletableFuture.allOf(before)
                            .thenApply(unused -> before.length == 0 || !stopRequested.isDone()));
        }
        graph.limits().forEach(this::enforce);
        owner.start();
        new Thread(this::supervise, "weir-pipeline").start();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    private void enforce(PipelineGraph.Limit limit) {
        List<InputRunner> limited = inputs.subList(limit.from(), limit.to());
        limit.stage().ended().thenRun(() -> limited.forEach(InputRunner::end));
        loop.execute(() -> limit.stage().start(() -> {
            List<InputRunner> reading =
                    limited.stream().filter(InputRunner::isReading).toList();
            return !reading.isEmpty() && reading.stream().allMatch(input -> input.intake.isIdle());
        }));
    }

    public boolean isReady() {
        return !stopRequested.isDone()
                && inputs.stream().allMatch(InputRunner::isReady)
                && graph.destinations().stream().allMatch(OutputWriter::isConnected);
    }

    public void setPaused(boolean paused) {
        engine.setPaused(paused);
        loop.execute(engine::recheckPartitions);
    }

    public boolean isPaused() {
        return engine.isPaused();
    }

    public long admitted() {
        return engine.admitted();
    }

    public void requestStop() {
        stopRequested.complete(null);
    }

    /** Its value is why the run failed, if it did. */
    public CompletableFuture<Optional<String>> ended() {
        return ended;
    }

    /** Asks the engine on its own thread. The answer is empty once the run is over, or after a few seconds. */
    public <T> CompletableFuture<Optional<T>> ask(Function<PipelineEngine, T> question) {
        CompletableFuture<Optional<T>> answer = new CompletableFuture<>();
        loop.execute(() -> answer.complete(Optional.of(question.apply(engine))));
        // Not anyOf, which would leave a dependent on the long-lived future for every question.
        return loopEnded.isDone()
                ? CompletableFuture.completedFuture(Optional.empty())
                : answer.completeOnTimeout(Optional.empty(), 5, TimeUnit.SECONDS);
    }

    private void fail(String reason) {
        if (failure.compareAndSet(null, reason)) {
            graph.scope().noteError(() -> reason);
        }
        requestStop();
    }

    private void takeTurns() {
        try {
            loop.run(graph.scheduler());
        } catch (InterruptedException | RuntimeException | Error e) {
            String reason = "internal error: " + graph.scope().redactor().redact(e.toString());
            graph.scope().log().error("{} at {}", reason, Arrays.toString(e.getStackTrace()));
            fail(reason);
        } finally {
            loop.end();
            inputs.forEach(input -> input.intake.end());
            loopEnded.complete(null);
        }
    }

    private void supervise() {
        CompletableFuture<?>[] done = inputs.stream().map(input -> input.done).toArray(CompletableFuture<?>[]::new);
        CompletableFuture.anyOf(stopRequested, engine.stuck(), CompletableFuture.allOf(done))
                .join();
        requestStop();
        try {
            drain();
        } catch (InterruptedException e) {
            fail("interrupted while stopping");
        } finally {
            loop.end();
            graph.close().ifPresent(this::fail);
            ended.complete(Optional.ofNullable(failure.get()));
        }
    }

    private void drain() throws InterruptedException {
        long startNanos = System.nanoTime();
        inputs.forEach(InputRunner::stop);
        loop.execute(() -> engine.stop(shutdownTimeout));
        CompletableFuture.anyOf(engine.stopped(), loopEnded).join();
        long givenUp = engine.stopped().getNow(0L);
        if (givenUp > 0) {
            fail("shutdown_timeout passed with " + givenUp + " records unwritten");
        }
        if (engine.withheld() > 0) {
            fail(engine.withheld() + (engine.withheld() == 1 ? " record was" : " records were")
                    + " not written, because processing failed");
        }
        for (InputRunner input : inputs) {
            // A group that is rebalancing takes no commit until it has finished.
            input.awaitCommit(
                    Collections.max(List.of(COMMIT_TIME, shutdownTimeout.minusNanos(System.nanoTime() - startNanos))));
        }
        loop.end();
        TimeUnit.NANOSECONDS.timedJoin(owner, UNWIND_TIME.toNanos());
        workers.stop(UNWIND_TIME);
    }
}
