package dev.weir.broker.group;

import dev.weir.log.loop.Loop;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A timeout that is cheap to push back: its alarm stays where it is, and looks at the time again when it rings. */
public final class SlidingTimeout {
    private static final long NANOS_PER_MILLI = 1_000_000;

    private final Group group;
    private final Supplier<GroupResult> onExpiry;
    private Loop.@Nullable Alarm alarm;
    private long dueNanos;

    public SlidingTimeout(Group group, Supplier<GroupResult> onExpiry) {
        this.group = group;
        this.onExpiry = onExpiry;
    }

    public void expireIn(long millis) {
        long newDueNanos = group.loop().nowNanos() + millis * NANOS_PER_MILLI;
        if (newDueNanos - dueNanos < 0) {
            cancel();
        }
        dueNanos = newDueNanos;
        if (alarm == null) {
            alarm = group.schedule(millis, this::onAlarm);
        }
    }

    public boolean isRunning() {
        return alarm != null;
    }

    public void cancel() {
        if (alarm != null) {
            alarm.cancel();
            alarm = null;
        }
    }

    private GroupResult onAlarm() {
        long leftNanos = dueNanos - group.loop().nowNanos();
        if (leftNanos > 0) {
            alarm = group.schedule((leftNanos + NANOS_PER_MILLI - 1) / NANOS_PER_MILLI, this::onAlarm);
            return GroupResult.NONE;
        }
        alarm = null;
        return onExpiry.get();
    }
}
