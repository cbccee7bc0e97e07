package dev.weir.pipeline.flow;

import dev.weir.pipeline.schema.Redactor;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** What the stages of one pipeline share, and the turn in which they act. */
public final class Flow {
    /** An action that runs once in this turn, however often it is asked for. */
    public static final class Chore {
        private final Runnable action;
        private final Queue<Chore> queue;
        private boolean queued;

        private Chore(Runnable action, Queue<Chore> queue) {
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
    private final Workers workers;
    private final ByteBudget budget;
    private final Retries retries;
    private final List<Holder> holders = new ArrayList<>();
    private final Queue<Chore> chores = new ArrayDeque<>();
    private final Queue<Chore> reviews = new ArrayDeque<>();
    private final Chore purge = chore(() -> holders.forEach(Holder::purge));

    public Flow(long nowNanos, Workers workers, ByteBudget budget, Redactor redactor) {
        this.timers = new Timers(nowNanos);
        this.workers = workers;
        this.budget = budget;
        this.retries = new Retries(timers, redactor);
        holders.add(retries);
    }

    /** Takes in the events first and hands out work last, so that what arrived together leaves together. */
    public void turn(long nowNanos, List<Runnable> events) {
        timers.advanceTo(nowNanos);
        events.forEach(Runnable::run);
        timers.runDue();
        while (!chores.isEmpty() || !reviews.isEmpty()) {
            Chore next = chores.isEmpty() ? reviews.remove() : chores.remove();
            next.queued = false;
            next.action.run();
        }
    }

    public Chore chore(Runnable action) {
        return new Chore(action, chores);
    }

    /** A chore that runs only when every stage has done what it can. */
    public Chore review(Runnable action) {
        return new Chore(action, reviews);
    }

    public Timers timers() {
        return timers;
    }

    public Workers workers() {
        return workers;
    }

    public ByteBudget budget() {
        return budget;
    }

    public void register(Holder holder) {
        holders.add(holder);
    }

    public void retryLater(Claim claim, Refusal refusal, Backoff backoff) {
        retries.add(claim, refusal, backoff);
    }

    public void flush(Trigger why) {
        for (Holder holder : holders) {
            holder.flush(why);
        }
    }

    public void purgeCancelled() {
        purge.request();
    }

    public void interruptCancelled() {
        holders.forEach(Holder::interruptCancelled);
    }

    public List<String> waitingFor() {
        return holders.stream().flatMap(holder -> holder.waitingFor().stream()).toList();
    }
}
