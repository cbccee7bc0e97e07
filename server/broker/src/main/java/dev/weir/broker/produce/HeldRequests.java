package dev.weir.broker.produce;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.log.loop.Loop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One connection's Produce requests that wait for the schema registry, and those behind them, which must not overtake. Use it on the connection's loop. */
final class HeldRequests {
    private record Held(CompletableFuture<Boolean> until, Runnable send) {}

    private final Queue<Held> held = new ArrayDeque<>(0);

    /** Sends it at once, unless it or one before it has something to wait for. */
    void send(Runnable request, @Nullable CompletableFuture<Boolean> until, Loop loop) {
        if (until == null && held.isEmpty()) {
            request.run();
            return;
        }
        held.add(new Held(until == null ? completedFuture(true) : until, request));
        if (until != null) {
            var unused = until.thenRun(() -> loop.execute(this::sendReady));
        }
    }

    private void sendReady() {
        while (!held.isEmpty() && held.element().until().isDone()) {
            held.remove().send().run();
        }
    }
}
