package dev.weir.broker.shard;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The threads for file work. They are never interrupted, since that would close the file for everyone. */
public final class BlockingPools implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(BlockingPools.class);
    private static final int IDLE_SECONDS = 60;
    private static final int STOP_SECONDS = 30;

    private final ThreadPoolExecutor storage;
    private final ThreadPoolExecutor readers;

    public BlockingPools(int shards) {
        // Once the pools have stopped, the little that is left, such as closing a file, runs on the caller.
        RejectedExecutionHandler runInPlace = (job, pool) -> job.run();
        // Each lane has only a few jobs at a time, which bounds this pool.
        storage = new ThreadPoolExecutor(
                0,
                Integer.MAX_VALUE,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new SynchronousQueue<>(),
                new DefaultThreadFactory("weir-storage", true),
                runInPlace);
        // A connection has one reading request at a time, which bounds this queue.
        readers = new ThreadPoolExecutor(
                2 * shards,
                2 * shards,
                IDLE_SECONDS,
                TimeUnit.SECONDS,
                new LinkedBlockingQueue<>(),
                new DefaultThreadFactory("weir-reader", true),
                runInPlace);
        readers.allowCoreThreadTimeOut(true);
    }

    /** For journals, flushes and checkpoints. A job never waits for another. */
    public Executor storage() {
        return storage;
    }

    /** For reads of segment files. */
    public Executor readers() {
        return readers;
    }

    @Override
    public void close() {
        storage.shutdown();
        readers.shutdown();
        try {
            if (!storage.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)
                    || !readers.awaitTermination(STOP_SECONDS, TimeUnit.SECONDS)) {
                LOG.warn("The disk has not finished its work after {} s; stopping anyway", STOP_SECONDS);
            }
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
