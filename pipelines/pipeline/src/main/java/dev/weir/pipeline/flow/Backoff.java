package dev.weir.pipeline.flow;

import java.time.Duration;

/** Waits that double. They have no jitter, so that messages which failed together are retried together. */
public record Backoff(Duration first, Duration longest) {
    public static final Backoff STANDARD = new Backoff(Duration.ofMillis(50), Duration.ofSeconds(5));

    public long nanosAfter(int failures) {
        return (long) Math.min(Math.scalb((double) first.toNanos(), failures - 1), (double) longest.toNanos());
    }
}
