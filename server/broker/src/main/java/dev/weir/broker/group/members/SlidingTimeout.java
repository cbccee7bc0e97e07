package dev.weir.broker.group.members;

import dev.weir.log.loop.Loop;
import org.jspecify.annotations.Nullable;

/** A timeout that is cheap to push back: its alarm stays where it is, and looks at the time again when it rings. */
public final class SlidingTimeout {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Loop loop;
    private final Runnable onExpiry;
    private Loop.@Nullable Alarm alarm;
    private long dueNanos;

    public SlidingTimeout(Loop loop, Runnable onExpiry) {
        this.loop = loop;
        this.onExpiry = onExpiry;
    }

    public void expireIn(long millis) {
        long newDueNanos = loop.nowNanos() + millis * NANOS_PER_MILLI;
        if (newDueNanos - dueNanos < 0) {
            cancel();
        }
        dueNanos = newDueNanos;
        if (alarm == null) {
            alarm = loop.schedule(millis, this::ring);
        }
    }

    public void cancel() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    private void ring() {
        long leftNanos = dueNanos - loop.nowNanos();
        if (leftNanos > 0) {
            alarm = loop.schedule((leftNanos + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI, this::ring);
        } else {
            alarm = null;
            onExpiry.run();
        }
    }
}
