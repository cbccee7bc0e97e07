package dev.weir.pipeline.flow;

import dev.weir.pipeline.schema.Redactor;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** What the stages of one pipeline share, and the turn in which they act. */
public final class StageScheduler {
    /** An action that runs once in this turn, however often it is asked for. */
    public static final class Task {
        private final Runnable action;
        private final Queue<Task> queue;
        private boolean queued;

        private Task(Runnable action, Queue<Task> queue) {
            this.action = action;
            this.queue = queue;
        }

        public void request() {
            if (!queued) {
                queued = true;
                queue.add(this);
            }
        }
    }

    private final Timers timers;
    private final InstantSource clock;
    private final WorkerThreads workers;
    private final ByteBudget budget;
    private final RetryQueue retries;
    private final List<BufferingStage> stages = new ArrayList<>();
    private final Queue<Task> tasks = new ArrayDeque<>();
    private final Queue<Task> lateTasks = new ArrayDeque<>();
    private final Task purge = task(() -> stages.forEach(BufferingStage::purge));
    private long cancellations;

    public StageScheduler(
            long nowNanos, InstantSource clock, WorkerThreads workers, ByteBudget budget, Redactor redactor) {
        this.clock = clock;
        this.timers = new Timers(nowNanos);
        this.workers = workers;
        this.budget = budget;
        this.retries = new RetryQueue(timers, redactor);
        stages.add(retries);
    }

    /** Takes in the events first and hands out work last, so that what arrived together leaves together. */
    public void runTurn(long nowNanos, List<Runnable> events) {
        timers.advanceTo(nowNanos);
        events.forEach(Runnable::run);
        timers.runDue();
        while (!tasks.isEmpty() || !lateTasks.isEmpty()) {
            Task next = tasks.isEmpty() ? lateTasks.remove() : tasks.remove();
            next.queued = false;
            next.action.run();
        }
    }

    public Task task(Runnable action) {
        return new Task(action, tasks);
    }

    /** A task that runs only when every stage has done what it can. */
    public Task lateTask(Runnable action) {
        return new Task(action, lateTasks);
    }

    public Timers timers() {
        return timers;
    }

    /** The time of day, which may jump. */
    public InstantSource clock() {
        return clock;
    }

    public WorkerThreads workers() {
        return workers;
    }

    public ByteBudget budget() {
        return budget;
    }

    public void register(BufferingStage stage) {
        stages.add(stage);
    }

    public void retryLater(SourceRecords sources, Nack nack, Backoff backoff) {
        retries.add(sources, nack, backoff);
    }

    public void flush(FlushTrigger why) {
        for (BufferingStage stage : stages) {
            stage.flush(why);
        }
    }

    public void inputsEnded() {
        stages.forEach(BufferingStage::inputsEnded);
    }

    /** Changes whenever records are cancelled, so that a large batch need not ask each of its own every time. */
    public long cancellations() {
        return cancellations;
    }

    public void purgeCancelled() {
        cancellations++;
        purge.request();
    }

    public void interruptCancelled() {
        stages.forEach(BufferingStage::interruptCancelled);
    }

    public List<String> waitingFor() {
        return stages.stream().flatMap(stage -> stage.waitingFor().stream()).toList();
    }
}
