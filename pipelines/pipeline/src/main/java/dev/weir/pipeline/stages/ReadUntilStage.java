package dev.weir.pipeline.stages;

import dev.weir.bloblang.Mapping;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.flow.Timers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** Passes on what the inputs of a {@code read_until} send, and says when they are to end. */
public final class ReadUntilStage implements Stage {
    private final Timers timers;
    private final ComponentScope scope;
    private final Optional<BatchCheck> check;
    private final Optional<Duration> idleTimeout;
    private final Stage next;
    private final CompletableFuture<Void> ended = new CompletableFuture<>();
    private boolean sawFinal;
    private long activeAtNanos;

    public ReadUntilStage(
            Timers timers, ComponentScope scope, Optional<Mapping> check, Optional<Duration> idleTimeout, Stage next) {
        this.timers = timers;
        this.scope = scope;
        this.check = check.map(query -> new BatchCheck(query, new ThrottledLog(scope, timers)));
        this.idleTimeout = idleTimeout;
        this.next = next;
    }

    /** Completes on the engine's thread. */
    public CompletableFuture<Void> ended() {
        return ended;
    }

    /** Only the time in which the inputs could have read counts towards the timeout. */
    public void start(BooleanSupplier inputsAreIdle) {
        activeAtNanos = timers.nowNanos();
        idleTimeout.ifPresent(timeout -> watch(timeout.toNanos(), inputsAreIdle));
    }

    @Override
    public void accept(KeyedBatch keyed) {
        activeAtNanos = timers.nowNanos();
        if (sawFinal) {
            // It was read ahead. Its source keeps it, if it can.
            keyed.sources().leave();
            keyed.acks().settled();
        } else if (check.isPresent() && check.get().passes(keyed.messages(), 0)) {
            sawFinal = true;
            List<Message> marked = new ArrayList<>(keyed.messages());
            marked.set(0, marked.get(0).withMetadata("benthos_read_until", "final"));
            next.accept(keyed.withMessages(marked));
            ended.complete(null);
        } else {
            next.accept(keyed);
        }
    }

    private void watch(long timeoutNanos, BooleanSupplier inputsAreIdle) {
        if (!inputsAreIdle.getAsBoolean()) {
            activeAtNanos = timers.nowNanos();
        }
        if (timers.nowNanos() - activeAtNanos >= timeoutNanos) {
            scope.log().info("Nothing has come for the idle_timeout, so the input ends");
            ended.complete(null);
        } else if (!ended.isDone()) {
            timers.after(Math.max(1_000_000, timeoutNanos / 10), () -> watch(timeoutNanos, inputsAreIdle));
        }
    }
}
