package dev.weir.log.lane;

import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** A replica's work on its segments and checkpoints, counted so that it can tell when its files are at rest. */
final class PendingFileWork implements Executor {
    private final Executor threads;
    private int running;
    private @Nullable Runnable whenAtRest;

    PendingFileWork(Executor threads) {
        this.threads = threads;
    }

    @Override
    public void execute(Runnable job) {
        synchronized (this) {
            if (whenAtRest != null) {
                return;
            }
            running++;
        }
        threads.execute(() -> {
            try {
                job.run();
            } finally {
                jobEnded();
            }
        });
    }

    /** Drops every later job. The action runs on any thread, and must not block. */
    synchronized void stopThen(Runnable action) {
        whenAtRest = action;
        running++;
        jobEnded();
    }

    private synchronized void jobEnded() {
        if (--running == 0 && whenAtRest != null) {
            whenAtRest.run();
        }
    }
}
