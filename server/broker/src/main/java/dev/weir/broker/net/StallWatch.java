package dev.weir.broker.net;

import dev.weir.log.loop.Loop;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Finds a connection that holds memory which others wait for, and makes next to no progress with it. */
final class StallWatch {
    static final long PERIOD_MILLIS = 30_000;

    /** For a connection that is in the way while memory has run out. */
    static final long URGENT_PERIOD_MILLIS = 2000;

    static final long MIN_PROGRESS_BYTES = 64 * 1024;

    private final Loop loop;
    private final long periodMillis;
    private final BooleanSupplier inTheWay;
    private final LongSupplier bytesMoved;
    private final Runnable onStall;
    private Loop.@Nullable Alarm alarm;

    StallWatch(Loop loop, long periodMillis, BooleanSupplier inTheWay, LongSupplier bytesMoved, Runnable onStall) {
        this.loop = loop;
        this.periodMillis = periodMillis;
        this.inTheWay = inTheWay;
        this.bytesMoved = bytesMoved;
        this.onStall = onStall;
    }

    /** Watches from now on, for as long as the connection is in the way. */
    void start() {
        if (alarm == null && inTheWay.getAsBoolean()) {
            long before = bytesMoved.getAsLong();
            alarm = loop.schedule(periodMillis, () -> check(before));
        }
    }

    private void check(long before) {
        alarm = null;
        if (inTheWay.getAsBoolean() && bytesMoved.getAsLong() - before < MIN_PROGRESS_BYTES) {
            onStall.run();
        } else {
            start();
        }
    }

    void stop() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }
}
