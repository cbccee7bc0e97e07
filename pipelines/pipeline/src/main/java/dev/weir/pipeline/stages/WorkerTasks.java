package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.flow.Timers;
import dev.weir.pipeline.flow.WorkerThreads;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The tasks that a stage has out with worker threads. A task is jobs that cross together and run one after another. */
final class WorkerTasks<J> {
    /** What a job that has run means for the rest of its task. */
    enum Next {
        GO_ON,
        SKIP_ITS_KEY,
        STOP
    }

    interface Jobs<J> {
        /** The only method that runs on the worker, apart from {@link #keyOf}. */
        Next run(J job);

        @Nullable
        Object keyOf(J job);

        /** Called once for each job, whether or not it has run. */
        void conclude(J job, boolean interrupted);
    }

    /** A task holds about this much work: enough to hide the hand-over, and one job if jobs are slow. */
    private static final long TASK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long RECALL_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MOST_JOBS_IN_A_TASK = 512;

    private final class Task {
        final List<J> list;
        final AtomicInteger started = new AtomicInteger();
        final long startedAtNanos = timers.nowNanos();
        /** The jobs [from, to) are still this task's. */
        int from;

        int to;
        int jobsRun;
        boolean interrupted;

        Timers.@Nullable Timer recall;

        Task(List<J> list) {
            this.list = list;
            this.to = list.size();
        }

        void work() {
            Set<Object> heldKeys = new HashSet<>();
            for (int i = started.getAndIncrement(); i < list.size(); i = started.getAndIncrement()) {
                J job = list.get(i);
                Object key = jobs.keyOf(job);
                if (!heldKeys.isEmpty() && heldKeys.contains(key)) {
                    continue;
                }
                jobsRun++;
                Next next = jobs.run(job);
                if (next == Next.STOP) {
                    return;
                } else if (next == Next.SKIP_ITS_KEY && key != null) {
                    heldKeys.add(key);
                }
            }
        }

        /** Takes back every job but the running one, so that a slow record holds up only its own key. */
        void recall() {
            int end = Math.min(to, started.getAndSet(list.size()));
            while (from < end - 1) {
                jobs.conclude(list.get(from++), false);
            }
            for (int i = end; i < to; i++) {
                jobs.conclude(list.get(i), false);
            }
            to = end;
            dispatch.run();
        }
    }

    private final Timers timers;
    private final WorkerThreads.StagePool pool;
    private final Jobs<J> jobs;
    private final Runnable dispatch;
    private final Map<Task, WorkerThreads.Running> running = new LinkedHashMap<>();
    private long nanosPerJob = TASK_NANOS;

    /** {@code dispatch} is told whenever jobs have come back */
    WorkerTasks(Timers timers, WorkerThreads.StagePool pool, Jobs<J> jobs, Runnable dispatch) {
        this.timers = timers;
        this.pool = pool;
        this.jobs = jobs;
        this.dispatch = dispatch;
    }

    /** 0 if none is running. */
    long oldestAgeNanos() {
        return running.keySet().stream()
                .findFirst()
                .map(oldest -> timers.nowNanos() - oldest.startedAtNanos)
                .orElse(0L);
    }

    int count() {
        return running.size();
    }

    /** How many jobs the next task should have at most, going by how long the recent ones took. */
    int jobsPerTask() {
        return (int) Math.max(1, Math.min(MOST_JOBS_IN_A_TASK, TASK_NANOS / Math.max(1, nanosPerJob)));
    }

    void start(List<J> list) {
        Task task = new Task(list);
        if (list.size() > 1) {
            task.recall = timers.after(RECALL_NANOS, task::recall);
        }
        running.put(task, pool.start(task::work, () -> finish(task)));
    }

    void recallAll() {
        List.copyOf(running.keySet()).forEach(Task::recall);
    }

    /** Recalls every task, and interrupts the running jobs that are chosen. */
    void interrupt(Predicate<J> chosen) {
        for (Task task : List.copyOf(running.keySet())) {
            task.recall();
            if (task.from < task.to && chosen.test(task.list.get(task.from))) {
                task.interrupted = true;
                requireNonNull(running.get(task)).interrupt();
            }
        }
    }

    /** Words for the job that has been out longest, given its seconds. */
    Optional<String> describeOldest(BiFunction<J, Long, String> wording) {
        return running.keySet().stream()
                .findFirst()
                .map(oldest -> wording.apply(
                        oldest.list.get(oldest.from),
                        TimeUnit.NANOSECONDS.toSeconds(timers.nowNanos() - oldest.startedAtNanos)));
    }

    private void finish(Task task) {
        running.remove(task);
        if (task.recall != null) {
            task.recall.cancel();
        }
        if (task.jobsRun > 0) {
            nanosPerJob = (3 * nanosPerJob + (timers.nowNanos() - task.startedAtNanos) / task.jobsRun) / 4;
        }
        for (int i = task.from; i < task.to; i++) {
            jobs.conclude(task.list.get(i), task.interrupted);
        }
        dispatch.run();
    }
}
