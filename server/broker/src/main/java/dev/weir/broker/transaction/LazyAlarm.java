package dev.weir.broker.transaction;

import dev.weir.log.loop.Loop;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Rings no later than it is asked to, and perhaps earlier. Asking for a later time changes nothing, so a busy producer
 * does not set and cancel an alarm with every transaction.
 */
final class LazyAlarm {
    static final long NEVER = Long.MAX_VALUE;
    private static final long LONGEST_DELAY_MILLIS = TimeUnit.DAYS.toMillis(365);

    private final Loop loop;
    private final Runnable action;
    private Loop.@Nullable Alarm alarm;

    /** On the monotonic clock, since the wall clock may be changed while the alarm is set. */
    private long dueMillis = NEVER;

    LazyAlarm(Loop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    void scheduleNoLaterThan(long millis) {
        long delayMillis = Math.min(Math.max(0, millis - loop.nowMillis()), LONGEST_DELAY_MILLIS);
        long wantedMillis = TimeUnit.NANOSECONDS.toMillis(loop.nowNanos()) + delayMillis;
        if (wantedMillis < dueMillis) {
            cancel();
            dueMillis = wantedMillis;
            alarm = loop.schedule(delayMillis, () -> {
                cancel();
                action.run();
            });
        }
    }

    void cancel() {
        if (alarm != null) {
            alarm.cancel();
        }
        alarm = null;
        dueMillis = NEVER;
    }
}
