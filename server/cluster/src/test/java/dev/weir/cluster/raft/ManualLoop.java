package dev.weir.cluster.raft;

import dev.weir.log.loop.Loop;
import io.netty.channel.DefaultEventLoop;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** A real thread, since JRaft's must wait for it, with a clock that moves only when the test says so. */
final class ManualLoop implements Loop, AutoCloseable {
    private final EventLoop thread = new DefaultEventLoop();
    private final Queue<Timed> alarms = new PriorityQueue<>(Comparator.comparingLong(Timed::dueMillis));
    private volatile long elapsedMillis;

    /** Returns once the alarms that fall due have run, each only once. */
    void advance(Duration time) throws InterruptedException {
        thread.submit(() -> {
                    long now = elapsedMillis + time.toMillis();
                    elapsedMillis = now;
                    while (!alarms.isEmpty() && alarms.element().dueMillis() <= now) {
                        alarms.remove().task().run();
                    }
                })
                .sync();
    }

    @Override
    public void execute(Runnable task) {
        if (!thread.isShuttingDown()) {
            thread.execute(task);
        }
    }

    @Override
    public Alarm schedule(long delayMillis, Runnable task) {
        Timed timed = new Timed(elapsedMillis + delayMillis, task);
        alarms.add(timed);
        return () -> alarms.remove(timed);
    }

    @Override
    public boolean isCurrent() {
        return thread.inEventLoop();
    }

    @Override
    public long nowNanos() {
        return TimeUnit.MILLISECONDS.toNanos(elapsedMillis);
    }

    @Override
    public long nowMillis() {
        return elapsedMillis;
    }

    @Override
    public void close() {
        thread.shutdownGracefully(0, 1, TimeUnit.MINUTES).awaitUninterruptibly();
    }

    private record Timed(long dueMillis, Runnable task) {}
}
