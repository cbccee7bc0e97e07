package dev.weir.cluster.raft;

import dev.weir.log.loop.Loop;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;

/**
 * The one ordered, bounded way from JRaft's state machine thread to a lane's loop. A step that cannot run yet holds up
 * those behind it, and in the end the sender.
 */
final class ApplyQueue {
    private static final int MAX_BYTES = 4 * 1024 * 1024;

    private final Loop loop;
    private final Semaphore room = new Semaphore(MAX_BYTES);
    private final Queue<Queued> steps = new ArrayDeque<>();
    private boolean running;
    private volatile boolean closed;

    ApplyQueue(Loop loop) {
        this.loop = loop;
    }

    /** Blocks while it is full. The step returns whether it has finished; if not, it runs again after a resume. */
    void send(long bytes, BooleanSupplier step) {
        int charge = (int) Math.min(bytes, MAX_BYTES);
        if (!closed) {
            room.acquireUninterruptibly(charge);
            loop.execute(() -> {
                steps.add(new Queued(charge, step));
                resume();
            });
        }
    }

    void send(Runnable step) {
        send(0, () -> {
            step.run();
            return true;
        });
    }

    /** Call it on the loop. */
    void resume() {
        if (running) {
            return;
        }
        running = true;
        try {
            while (!steps.isEmpty() && steps.element().step().getAsBoolean()) {
                room.release(steps.remove().charge());
            }
        } finally {
            running = false;
        }
    }

    /** Drops what is sent from now on. */
    void close() {
        closed = true;
    }

    boolean isClosed() {
        return closed;
    }

    private record Queued(int charge, BooleanSupplier step) {}
}
