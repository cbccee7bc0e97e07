package dev.weir.broker.shard;

import dev.weir.log.loop.Loop;
import io.netty.channel.EventLoop;
import java.time.InstantSource;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A Netty event loop as a {@link Loop}. It serves some of the connections and owns some of the lanes. */
public final class Shard implements Loop {
    private static final Logger LOG = LoggerFactory.getLogger(Shard.class);

    private final EventLoop eventLoop;
    private final InstantSource wallClock;

    Shard(EventLoop eventLoop, InstantSource wallClock) {
        this.wallClock = wallClock;
        this.eventLoop = eventLoop;
    }

    /** For an event loop that is none of the broker's, such as those of a cluster's peers. */
    public static Loop loopOf(EventLoop eventLoop) {
        return new Shard(eventLoop, InstantSource.system());
    }

    @Override
    public void execute(Runnable task) {
        try {
            eventLoop.execute(task);
        } catch (RejectedExecutionException stopped) {
            LOG.debug("A task reached a shard after it had stopped", stopped);
        }
    }

    @Override
    public Alarm schedule(long delayMillis, Runnable task) {
        // A scheduled task's exception would otherwise vanish into its future.
        Runnable logged = () -> {
            try {
                task.run();
            } catch (RuntimeException bug) {
                LOG.error("A scheduled task failed", bug);
            }
        };
        ScheduledFuture<?> scheduled = eventLoop.schedule(logged, delayMillis, TimeUnit.MILLISECONDS);
        return () -> scheduled.cancel(false);
    }

    @Override
    public boolean isCurrent() {
        return eventLoop.inEventLoop();
    }

    @Override
    public long nowNanos() {
        return System.nanoTime();
    }

    @Override
    public long nowMillis() {
        return wallClock.millis();
    }
}
