package dev.weir.tier;

import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.log.loop.BackgroundExecutor;
import dev.weir.tier.store.StoreException;
import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Whether the store works. The first failure is logged, and a probe then runs until it works again. */
public final class StoreHealth {
    private static final Logger LOG = LoggerFactory.getLogger(StoreHealth.class);
    private static final int PROBE_SECONDS = 3;
    /** A store may pass the probe and still fail other calls, which must not fill the log. */
    private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final BackgroundExecutor.Job probe;
    private final ScheduledExecutorService timer;
    private StoreException.@Nullable Reason reason;
    private long loggedAtNanos = System.nanoTime() - QUIET_NANOS;
    private boolean logged;
    private long failures;

    StoreHealth(BackgroundExecutor.Job probe, ScheduledExecutorService timer) {
        this.probe = probe;
        this.timer = timer;
    }

    /** Empty while the store works. */
    public synchronized Optional<StoreException.Reason> trouble() {
        return Optional.ofNullable(reason);
    }

    public synchronized long failures() {
        return failures;
    }

    /** Returns what to throw. */
    synchronized StoreUnavailableException failed(StoreException failure) {
        failures++;
        if (reason == null) {
            probeSoon();
        }
        reason = failure.reason();
        if (!logged && !timer.isShutdown() && System.nanoTime() - loggedAtNanos >= QUIET_NANOS) {
            LOG.warn(
                    "The object store is failing, so segments stay on the disk and older records cannot be read: {}",
                    failure.getMessage());
            logged = true;
            loggedAtNanos = System.nanoTime();
        }
        return new StoreUnavailableException(String.valueOf(failure.getMessage()), failure);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its failures.
    private void probeSoon() {
        timer.schedule(this::probeNow, PROBE_SECONDS, TimeUnit.SECONDS);
    }

    private void probeNow() {
        try {
            probe.run();
            recovered();
        } catch (IOException | RuntimeException stillFailing) {
            probeSoon();
        }
    }

    private synchronized void recovered() {
        if (logged) {
            LOG.info("The object store works again");
        }
        reason = null;
        logged = false;
    }
}
