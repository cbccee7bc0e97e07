package dev.weir.cluster.sim;

import dev.weir.log.loop.Loop;
import dev.weir.log.sim.Simulation;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Executor;

/** The threads and the clock of one run of a node. Its clock has an origin of its own, and is a little fast or slow. */
public final class SimProcess {
    private static final int MAX_DRIFT_PERCENT = 3;

    final int node;
    private final Simulation simulation;
    private final Random random;
    private final List<Loop> loops = new ArrayList<>();
    private final long originNanos;
    private final int ratePercent;
    private final Loop pool;
    private boolean alive = true;

    SimProcess(Simulation simulation, int node) {
        this.simulation = simulation;
        this.node = node;
        random = simulation.random();
        originNanos = random.nextLong();
        ratePercent = 100 + random.nextInt(-MAX_DRIFT_PERCENT, MAX_DRIFT_PERCENT + 1);
        pool = newLoop();
    }

    public Random random() {
        return random;
    }

    public Loop newLoop() {
        Loop loop = simulation.newLoop();
        loops.add(loop);
        return new ProcessLoop(loop);
    }

    /** Its jobs finish in any order, and now and then one takes long. */
    public Executor blocking() {
        return job -> pool.schedule(random.nextInt(100) == 0 ? random.nextInt(300) : random.nextInt(3), job);
    }

    /** Stands for a blocking thread that waits for work on one of this process's loops. */
    public void runAndWait(Loop loop, Runnable work) {
        simulation.on(((ProcessLoop) loop).inner, work);
    }

    boolean isAlive() {
        return alive;
    }

    void pause(boolean paused) {
        loops.forEach(loop -> simulation.suspend(loop, paused || !alive));
    }

    void kill() {
        alive = false;
        pause(true);
    }

    private final class ProcessLoop implements Loop {
        final Loop inner;

        ProcessLoop(Loop inner) {
            this.inner = inner;
        }

        @Override
        public void execute(Runnable task) {
            inner.execute(task);
        }

        @Override
        public Alarm schedule(long delayMillis, Runnable task) {
            return inner.schedule(delayMillis, task);
        }

        @Override
        public boolean isCurrent() {
            return inner.isCurrent();
        }

        @Override
        public long nowNanos() {
            return originNanos + inner.nowNanos() / 100 * ratePercent;
        }

        @Override
        public long nowMillis() {
            return inner.nowMillis();
        }
    }
}
