package dev.weir.console.http;

import dev.weir.http.HttpRefusal;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The threads that answer requests. Each pool's queue is bounded, since a connection has one task at a time. */
final class RequestWorkers {
    private static final int THREADS = 4;
    private static final int IDLE_SECONDS = 90;

    private final ThreadPoolExecutor prompt;
    private final ThreadPoolExecutor waiting;
    private final ThreadPoolExecutor mounted;

    RequestWorkers(int maxConnections) {
        prompt = pool("weir-http-worker", maxConnections);
        waiting = pool("weir-console", maxConnections);
        mounted = pool("weir-http-api", maxConnections);
    }

    private static ThreadPoolExecutor pool(String name, int maxTasks) {
        var pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(maxTasks),
                task -> {
                    Thread thread = new Thread(task, name);
                    thread.setDaemon(true);
                    return thread;
                },
                (task, full) -> {
                    throw new HttpRefusal(503, "Too many requests are waiting");
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    Executor of(ConsoleRoute.Kind kind) {
        return switch (kind) {
            case HEALTH -> Runnable::run;
            case FILE, FIGURES -> prompt;
            case QUERY, ACTION -> waiting;
            case MOUNTED -> mounted;
        };
    }

    void stop() {
        prompt.shutdown();
        // These only wait for Kafka clients, which an interrupt ends.
        waiting.shutdownNow();
        mounted.shutdownNow();
    }
}
