package dev.weir.log.loop;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs blocking work off a loop, and brings the result back to it. */
public record BackgroundExecutor(Executor threads, Loop loop) {
    public OffloadExecutor offload() {
        return new OffloadExecutor(threads, loop);
    }

    /** Exactly one of the two callbacks runs, on the loop. */
    public <T> void call(Callable<T> job, Consumer<T> succeeded, Consumer<Throwable> failed) {
        offload().call(job, succeeded, failed);
    }

    public void run(Job job, Runnable succeeded, Consumer<Throwable> failed) {
        offload().run(job, succeeded, failed);
    }

    /** Blocking work with no result. */
    public interface Job {
        void run() throws IOException;
    }
}
