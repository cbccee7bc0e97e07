package dev.weir.pipeline.flow;

import java.util.concurrent.TimeUnit;

/** Logs a failure that may repeat for every record, at most once in five seconds. */
public final class Complaints {
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Site site;
    private final Timers timers;
    private long lastNanos;
    private long unreported;

    public Complaints(Site site, Timers timers) {
        this.site = site;
        this.timers = timers;
        this.lastNanos = timers.nowNanos() - QUIET_NANOS;
    }

    public void add(String what, Throwable cause) {
        site.noteError(() -> what + ": " + site.describe(cause));
        if (timers.nowNanos() - lastNanos < QUIET_NANOS) {
            unreported++;
            return;
        }
        String more = unreported == 0 ? "" : " (and " + unreported + " more since the last report)";
        site.log().warn("{}: {}{}", what, site.describe(cause), more);
        lastNanos = timers.nowNanos();
        unreported = 0;
    }
}
