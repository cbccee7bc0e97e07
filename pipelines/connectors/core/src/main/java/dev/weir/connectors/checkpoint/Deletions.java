package dev.weir.connectors.checkpoint;

import dev.weir.pipeline.api.Context;
import java.io.IOException;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;

/**
 * Deletes files or objects once all of their messages are written. The input does not wait for that, since a batch or a
 * window may need the next file, or the end of the input, before it is written.
 */
public final class Deletions {
    @FunctionalInterface
    public interface Deletion {
        void run() throws IOException;
    }

    private static final int CLOSE_SECONDS = 5;

    private final Context context;
    private final Queue<Deletion> due = new ConcurrentLinkedQueue<>();
    private final UnwrittenBatches undecided = new UnwrittenBatches();
    private volatile CompletableFuture<Boolean> allDecided = CompletableFuture.completedFuture(true);

    public Deletions(Context context) {
        this.context = context;
    }

    public void add(CompletableFuture<Boolean> allWritten, Deletion deletion) {
        undecided.add(allWritten.thenAccept(written -> {
            if (written) {
                due.add(deletion);
            }
        }));
    }

    /** Call between files. One that fails is tried again by the next call. */
    public synchronized void runDue() throws IOException {
        for (; !due.isEmpty(); due.remove()) {
            due.element().run();
        }
    }

    /** Says that none will follow. The last ones then do not wait for the close, which an input beside this one may put off for ever. */
    @SuppressWarnings("FutureReturnValueIgnored") // The action handles its failures.
    public void finish() {
        allDecided = undecided.finish();
        allDecided.thenRunAsync(() -> {
            try {
                runDue();
            } catch (IOException e) {
                context.logger().warn("{}", context.describe(e));
            }
        });
    }

    /** An input that is restarted may be closed a moment before this hears of the last acknowledgement, and must not find the file again. */
    public void close() throws IOException {
        allDecided.completeOnTimeout(false, CLOSE_SECONDS, TimeUnit.SECONDS).join();
        runDue();
    }
}
