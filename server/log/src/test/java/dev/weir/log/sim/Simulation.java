package dev.weir.log.sim;

import dev.weir.log.loop.Loop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Loops and background threads on one real thread, interleaved by a seed. Time passes only when the test says so.
 */
public final class Simulation {
    private static final long START_MILLIS = 1_700_000_000_000L;

    private final Random random;
    private final List<SimLoop> loops = new ArrayList<>();
    private final List<Runnable> backgroundJobs = new ArrayList<>();
    private final PriorityQueue<Timed> alarms =
            new PriorityQueue<>(Comparator.comparingLong(Timed::dueMillis).thenComparingLong(Timed::sequence));
    private SimLoop current;
    private long elapsedMillis;
    private long wallClockSkewMillis;
    private long alarmsSet;
    private boolean diskHangs;

    public Simulation(long seed) {
        random = new Random(seed);
    }

    public Random random() {
        return random;
    }

    public Loop newLoop() {
        SimLoop loop = new SimLoop();
        loops.add(loop);
        return loop;
    }

    /** The loop runs nothing meanwhile, as in a process that is paused or dead. */
    public void suspend(Loop loop, boolean suspended) {
        loops.remove((SimLoop) loop);
        if (!suspended) {
            loops.add((SimLoop) loop);
        }
    }

    /** A pool without a limit on threads: its jobs finish in any order. */
    public Executor background() {
        return backgroundJobs::add;
    }

    /** All work on files is a background job, so none of them runs meanwhile. */
    public void hangDisk(boolean hangs) {
        diskHangs = hangs;
    }

    /** Runs the action now, as if on that loop. */
    public void on(Loop loop, Runnable action) {
        SimLoop previous = current;
        current = (SimLoop) loop;
        try {
            action.run();
        } finally {
            current = previous;
        }
    }

    /** Runs one ready task, chosen by the seed. Returns false if there is none. */
    public boolean step() {
        List<SimLoop> ready =
                loops.stream().filter(loop -> !loop.tasks.isEmpty()).toList();
        int choices = ready.size() + (diskHangs ? 0 : backgroundJobs.size());
        if (choices == 0) {
            return false;
        }
        int choice = random.nextInt(choices);
        if (choice < ready.size()) {
            on(ready.get(choice), ready.get(choice).tasks.remove());
        } else {
            on(null, backgroundJobs.remove(choice - ready.size()));
        }
        return true;
    }

    /** Runs until nothing is ready, without letting time pass. */
    public void settle() {
        for (int steps = 0; step(); steps++) {
            if (steps > 10_000_000) {
                throw new AssertionError("the simulation never comes to rest");
            }
        }
    }

    /** Lets time pass, settling before and after each alarm. */
    public void advance(long millis) {
        long until = elapsedMillis + millis;
        settle();
        while (!alarms.isEmpty() && alarms.peek().dueMillis() <= until) {
            skip(alarms.peek().dueMillis() - elapsedMillis);
            settle();
        }
        elapsedMillis = until;
    }

    /** Lets time pass and makes the alarms that fall due ready, but runs nothing. */
    public void skip(long millis) {
        elapsedMillis += millis;
        while (!alarms.isEmpty() && alarms.peek().dueMillis() <= elapsedMillis) {
            Timed due = alarms.remove();
            due.loop().execute(due.task());
        }
    }

    /** Lets time pass until the next alarm, of which there must be one. */
    public void skipToNextAlarm() {
        skip(alarms.element().dueMillis() - elapsedMillis);
    }

    public long elapsedMillis() {
        return elapsedMillis;
    }

    public void stepWallClock(long millis) {
        wallClockSkewMillis += millis;
    }

    /** Sets how far the wall clock is ahead of the true time. */
    public void skewWallClock(long millis) {
        wallClockSkewMillis = millis;
    }

    /** What a wrong clock might be off by, in either direction: a time zone, a day, a year or decades. */
    public long wrongSkewMillis() {
        long[] hours = {3, 24, 365 * 24, 30 * 365 * 24};
        return TimeUnit.HOURS.toMillis(hours[random.nextInt(hours.length)]) * (random.nextBoolean() ? 1 : -1);
    }

    public int pendingAlarms() {
        return alarms.size();
    }

    /** Forgets every loop, task and alarm, as the death of the process does. */
    public void kill() {
        loops.clear();
        backgroundJobs.clear();
        diskHangs = false;
        alarms.clear();
    }

    private record Timed(long dueMillis, long sequence, SimLoop loop, Runnable task) {}

    private final class SimLoop implements Loop {
        private final Queue<Runnable> tasks = new ArrayDeque<>();

        @Override
        public void execute(Runnable task) {
            tasks.add(task);
        }

        @Override
        public Alarm schedule(long delayMillis, Runnable task) {
            AtomicBoolean cancelled = new AtomicBoolean();
            Timed timed = new Timed(elapsedMillis + Math.max(0, delayMillis), alarmsSet++, this, () -> {
                if (!cancelled.get()) {
                    task.run();
                }
            });
            alarms.add(timed);
            return () -> {
                cancelled.set(true);
                alarms.remove(timed);
            };
        }

        @Override
        public boolean isCurrent() {
            return current == this;
        }

        @Override
        public long nowNanos() {
            return elapsedMillis * 1_000_000;
        }

        @Override
        public long nowMillis() {
            return START_MILLIS + elapsedMillis + wallClockSkewMillis;
        }
    }
}
