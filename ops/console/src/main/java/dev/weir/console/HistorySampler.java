package dev.weir.console;

import dev.weir.console.history.PlotRecorder;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The thread that feeds the history from the start, whether or not anybody looks. It loads nothing for its first seconds. */
final class HistorySampler implements AutoCloseable {
    private static final long FIRST_SAMPLE_MILLIS = 5000;
    private static final long STOP_MILLIS = 2000;

    private final ConsoleSource source;
    private final CountDownLatch stopped = new CountDownLatch(1);
    private final Thread thread;
    private @Nullable PlotRecorder recorder;

    /** {@code chores} runs after each sample. */
    HistorySampler(ConsoleSource source, Runnable chores) {
        this.source = source;
        thread = new Thread(() -> run(chores), "weir-history");
        thread.setDaemon(true);
    }

    void start() {
        thread.start();
    }

    synchronized PlotRecorder recorder() {
        if (recorder == null) {
            recorder = new PlotRecorder(source);
        }
        return recorder;
    }

    private void run(Runnable chores) {
        try {
            for (long pause = FIRST_SAMPLE_MILLIS; !stopped.await(pause, TimeUnit.MILLISECONDS); chores.run()) {
                pause = recorder().sample().toMillis();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        stopped.countDown();
        try {
            thread.join(STOP_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
