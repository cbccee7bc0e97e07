package dev.weir.pipeline.api;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** A limit on how often something happens, shared by the components that name it. Many threads call it at once. */
@FunctionalInterface
public interface RateLimit extends AutoCloseable {
    /** Takes a turn and returns zero, or takes none and returns how long to wait before asking again. */
    Duration tryAcquire();

    /** Waits for a turn. */
    default void acquire() throws InterruptedException {
        for (Duration wait = tryAcquire(); !wait.isZero(); wait = tryAcquire()) {
            TimeUnit.NANOSECONDS.sleep(wait.toNanos());
        }
    }

    @Override
    default void close() {}
}
