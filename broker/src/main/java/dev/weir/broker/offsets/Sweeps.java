package dev.weir.broker.offsets;

import dev.weir.log.loop.Loop;
import java.util.function.BooleanSupplier;

/** Runs a sweep on a loop at intervals, for as long as its subject is online. */
record Sweeps(Loop loop, BooleanSupplier online, long intervalMillis, Runnable sweep) {
    void start() {
        loop.execute(this::scheduleNext);
    }

    private void scheduleNext() {
        if (online.getAsBoolean()) {
            loop.schedule(intervalMillis, () -> {
                sweep.run();
                scheduleNext();
            });
        }
    }
}
