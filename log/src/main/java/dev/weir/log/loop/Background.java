package dev.weir.log.loop;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs blocking work off a loop, and brings the result back to it. */
public record Background(Executor threads, Loop loop) {

    /** Exactly one of the two callbacks runs, on the loop. */
    public <T> void call(Callable<T> job, Consumer<T> succeeded, Consumer<Throwable> failed) {
        threads.execute(() -> {
            T result;
            try {
                result = job.call();
            } catch (Exception | OutOfMemoryError failure) {
                loop.execute(() -> failed.accept(failure));
                return;
            }
            loop.execute(() -> succeeded.accept(result));
        });
    }

    public void run(Job job, Runnable succeeded, Consumer<Throwable> failed) {
        Callable<Boolean> call = () -> {
            job.run();
            return true;
        };
        call(call, unused -> succeeded.run(), failed);
    }

    /** Blocking work with no result. */
    public interface Job {
        void run() throws IOException;
    }
}
