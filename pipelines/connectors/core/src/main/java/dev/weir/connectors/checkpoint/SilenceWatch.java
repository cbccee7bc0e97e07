package dev.weir.connectors.checkpoint;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/**
 * Logs that a query's server has sent nothing for a long time. A server that hangs looks like one that is working on a
 * slow query, so no timeout can be right.
 */
public final class SilenceWatch implements AutoCloseable {
    private static final long FIRST_SECONDS = 10;
    private static final long REPEAT_SECONDS = 60;

    private final Context context;
    private final String server;
    private volatile long sinceNanos = System.nanoTime();
    private volatile boolean submitting;
    private volatile boolean closed;

    public SilenceWatch(Context context, String server) {
        this.context = context;
        this.server = server;
        lookAfter(FIRST_SECONDS);
    }

    /** The wait for room in the pipeline is not the server's silence. */
    public CompletableFuture<Void> submit(Intake intake, List<Message> batch) throws InterruptedException {
        submitting = true;
        CompletableFuture<Void> written = intake.submit(batch);
        sinceNanos = System.nanoTime();
        submitting = false;
        return written;
    }

    @Override
    public void close() {
        closed = true;
    }

    private void lookAfter(long seconds) {
        CompletableFuture.delayedExecutor(seconds, TimeUnit.SECONDS).execute(this::look);
    }

    private void look() {
        if (closed) {
            return;
        }
        long seconds = submitting ? 0 : TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - sinceNanos);
        if (seconds >= FIRST_SECONDS) {
            context.logger()
                    .warn(
                            "{} has sent nothing for {} seconds: the query is slow, or the server hangs",
                            server,
                            seconds);
        }
        lookAfter(seconds >= FIRST_SECONDS ? REPEAT_SECONDS : FIRST_SECONDS - seconds);
    }
}
