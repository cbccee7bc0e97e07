package dev.weir.broker.transaction;

import dev.weir.log.loop.Loop;
import org.jspecify.annotations.Nullable;

/**
 * Rings no later than it is asked to, and perhaps earlier. Asking for a later time changes nothing, so a busy producer
 * does not set and cancel an alarm with every transaction.
 */
final class LazyAlarm {
    static final long NEVER = Long.MAX_VALUE;

    private final Loop loop;
    private final Runnable action;
    private Loop.@Nullable Alarm alarm;
    private long dueMillis = NEVER;

    LazyAlarm(Loop loop, Runnable action) {
        this.loop = loop;
        this.action = action;
    }

    void ringBy(long millis) {
        if (millis < dueMillis) {
            cancel();
            dueMillis = millis;
            alarm = loop.schedule(Math.max(0, millis - loop.nowMillis()), () -> {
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
