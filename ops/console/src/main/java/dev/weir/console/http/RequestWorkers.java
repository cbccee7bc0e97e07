package dev.weir.console.http;

import io.netty.util.concurrent.DefaultThreadFactory;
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

    RequestWorkers(int maxConnections) {
        prompt = pool("weir-http-worker", maxConnections);
        waiting = pool("weir-console", maxConnections);
    }

    private static ThreadPoolExecutor pool(String name, int maxTasks) {
        var pool = new ThreadPoolExecutor(
                THREADS,
                THREADS,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new ArrayBlockingQueue<>(maxTasks),
                new DefaultThreadFactory(name, true));
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    Executor prompt() {
        return prompt;
    }

    Executor of(ConsoleRoute.Kind kind) {
        return kind == ConsoleRoute.Kind.QUERY || kind == ConsoleRoute.Kind.ACTION ? waiting : prompt;
    }

    void stop() {
        prompt.shutdown();
        // These only wait for Kafka clients, which an interrupt ends.
        waiting.shutdownNow();
    }
}
