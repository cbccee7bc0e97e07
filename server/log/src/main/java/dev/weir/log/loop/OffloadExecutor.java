package dev.weir.log.loop;

import java.util.concurrent.Callable;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** Runs blocking work on other threads, and brings the result home: to a loop, or under a lock. */
public record OffloadExecutor(Executor threads, Executor home) {
    /** Exactly one of the two callbacks runs, at home. */
    public <T> void call(Callable<T> job, Consumer<T> succeeded, Consumer<Throwable> failed) {
        threads.execute(() -> {
            T result;
            try {
                result = job.call();
            } catch (Exception | OutOfMemoryError failure) {
                home.execute(() -> failed.accept(failure));
                return;
            }
            home.execute(() -> succeeded.accept(result));
        });
    }

    public void run(BackgroundExecutor.Job job, Runnable succeeded, Consumer<Throwable> failed) {
        Callable<Boolean> call = () -> {
            job.run();
            return true;
        };
        call(call, unused -> succeeded.run(), failed);
    }
}
