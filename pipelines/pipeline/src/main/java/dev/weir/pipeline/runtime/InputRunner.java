package dev.weir.pipeline.runtime;

import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.UnrecoverableException;
import dev.weir.pipeline.engine.EngineIntake;
import dev.weir.pipeline.engine.InputSpec;
import dev.weir.pipeline.flow.Backoff;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;

/** The thread of one input, which runs it again when it fails. */
final class InputRunner {
    /** Completes when the input has returned and all that it read is settled. */
    final CompletableFuture<Void> done = new CompletableFuture<>();

    final EngineIntake intake;
    private volatile CompletableFuture<Boolean> turn = CompletableFuture.completedFuture(true);
    private volatile boolean endedEarly;
    private final Input input;
    private final InputSpec source;
    private final Duration drainTime;
    private final java.util.function.Consumer<String> fail;
    private final Thread thread = WorkerPool.daemon("input", this::run);

    InputRunner(
            Input input,
            InputSpec source,
            EngineIntake intake,
            Duration drainTime,
            java.util.function.Consumer<String> fail) {
        this.input = input;
        this.source = source;
        this.intake = intake;
        this.drainTime = drainTime;
        this.fail = fail;
    }

    /** It reads once its turn completes with true. */
    void start(CompletableFuture<Boolean> itsTurn) {
        turn = itsTurn;
        thread.start();
    }

    /** One that waits for its turn keeps no pipeline from being ready. */
    boolean isReady() {
        return !turn.isDone() || intake.isConnected();
    }

    /** Whether it has begun, and has not ended. */
    boolean isReading() {
        return turn.isDone() && !done.isDone();
    }

    /** Stops this input alone. It is done once what it has read is settled, whether or not its thread returns. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action takes either outcome.
    void end() {
        if (!source.policy().isCheckpointed()) {
            endedEarly = true;
            intake.stop();
            turn.thenCompose(unused -> intake.finish()).whenComplete((unused, failure) -> done.complete(null));
        }
        stop();
    }

    void stop() {
        intake.stop();
        if (!source.policy().isCheckpointed()) {
            thread.interrupt();
        }
    }

    /** Gives a checkpointed input the time to commit. Others may be in a read that nothing can interrupt. */
    void awaitCommit(Duration patience) throws InterruptedException {
        if (source.policy().isCheckpointed()) {
            TimeUnit.NANOSECONDS.timedJoin(thread, patience.toNanos());
            thread.interrupt();
        }
    }

    private void run() {
        try {
            int failures = 0;
            while (turn.get() && !intake.isStopping() && !readToEnd()) {
                intake.revokeOpened(drainTime).get();
                intake.awaitRoom(Duration.ofNanos(Backoff.STANDARD.nanosAfter(++failures)));
            }
            intake.finish().get();
        } catch (InterruptedException | ExecutionException e) {
            source.scope().log().debug("Stopped before its end");
        } catch (UnrecoverableException | RuntimeException | Error e) {
            fail.accept(source.scope().path() + ": " + source.scope().describe(e));
        } finally {
            if (!endedEarly) {
                done.complete(null);
            }
        }
    }

    private boolean readToEnd() throws UnrecoverableException {
        try {
            input.run(intake);
            return true;
        } catch (UnrecoverableException e) {
            throw e;
        } catch (Exception e) {
            if (!intake.isStopping()) {
                intake.disconnected(e);
            }
            return false;
        }
    }
}
