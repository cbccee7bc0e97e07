package dev.weir.pipeline.flow;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Logs failures that may repeat for every record: each kind at most once in five seconds, so that none hides another. */
public final class ThrottledLog {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final class Report {
        final long atNanos;
        long repeats;

        Report(long atNanos) {
            this.atNanos = atNanos;
        }
    }

    private final ComponentScope scope;
    private final Timers timers;
    private final Map<String, Report> lastByKind = new HashMap<>();

    public ThrottledLog(ComponentScope scope, Timers timers) {
        this.scope = scope;
        this.timers = timers;
    }

    /** {@code kind} is a fixed text; what varies belongs in the cause. */
    public void add(String kind, Throwable cause) {
        scope.noteError(() -> kind + ": " + scope.describe(cause));
        Report last = lastByKind.get(kind);
        if (last != null && timers.nowNanos() - last.atNanos < QUIET_NANOS) {
            last.repeats++;
            return;
        }
        String more = last == null || last.repeats == 0 ? "" : " (and " + last.repeats + " more since the last report)";
        scope.log().warn("{}: {}{}", kind, scope.describe(cause), more);
        lastByKind.put(kind, new Report(timers.nowNanos()));
    }
}
