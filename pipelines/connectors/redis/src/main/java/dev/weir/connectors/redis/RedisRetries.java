package dev.weir.connectors.redis;

import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** How often a command is sent again while its server is out of reach. One that the server refuses is not. */
record RedisRetries(int count, Duration first, Duration longest, Duration total) {
    interface Attempt {
        @Nullable
        Object run() throws IOException;
    }

    @Nullable
    Object call(Attempt attempt) throws IOException, InterruptedException {
        long startNanos = System.nanoTime();
        long waitNanos = first.toNanos();
        for (int retries = 0; ; retries++) {
            try {
                return attempt.run();
            } catch (ConnectException e) {
                if (retries == count
                        || (!total.isZero() && System.nanoTime() - startNanos + waitNanos > total.toNanos())) {
                    throw e;
                }
            }
            TimeUnit.NANOSECONDS.sleep(waitNanos);
            waitNanos = Math.min(longest.toNanos(), waitNanos * 2);
        }
    }
}
