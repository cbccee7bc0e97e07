package dev.weir.pipeline.resources;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Type;
import java.time.Duration;
import java.util.function.LongSupplier;

/** So many turns in each interval, which starts with the first turn after the previous one. */
final class LocalRateLimit implements RateLimit {
    private static final Field<Integer> COUNT =
            Field.withDefault("count", Type.integer(1), "1000", "The turns in one interval.");
    private static final Field<Duration> INTERVAL = Field.withDefault("interval", Type.duration(), "1s", "Its length.");

    static final Component COMPONENT = Component.rateLimit(
            "local",
            "Allows a number of turns in each interval, within one pipeline.",
            Type.block(COUNT, INTERVAL, Field.unsupported("byte_size", "")),
            (config, context) -> new LocalRateLimit(config.get(COUNT), config.get(INTERVAL), System::nanoTime));

    private final int count;
    private final Duration interval;
    private final LongSupplier clockNanos;
    private long endsAtNanos;
    private int left;

    LocalRateLimit(int count, Duration interval, LongSupplier clockNanos) {
        this.count = count;
        this.interval = interval;
        this.clockNanos = clockNanos;
        this.endsAtNanos = clockNanos.getAsLong();
    }

    @Override
    public synchronized Duration tryAcquire() {
        long nowNanos = clockNanos.getAsLong();
        if (nowNanos - endsAtNanos >= 0) {
            endsAtNanos = nowNanos + interval.toNanos();
            left = count;
        }
        if (left == 0) {
            return Duration.ofNanos(endsAtNanos - nowNanos);
        }
        left--;
        return Duration.ZERO;
    }
}
