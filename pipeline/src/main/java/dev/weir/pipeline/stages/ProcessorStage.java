package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Holder;
import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.Timers;
import dev.weir.pipeline.flow.Trigger;
import dev.weir.pipeline.flow.Workers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs parcels through processors: one after another within a key, and in parallel across keys. A parcel lets its
 * successor go as soon as its results are with the next stage.
 */
public final class ProcessorStage implements Stage, Holder {
    /** {@code tracesLineage} is whether anything upstream needs to know exactly which messages of a batch were refused */
    public record Plan(
            Processor processor,
            int threads,
            boolean tracesLineage,
            @Nullable Rejection rejection) {}

    /** A task holds about this much work: enough to hide the hand-over, and one job if jobs are slow. */
    private static final long TASK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long RECALL_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MOST_JOBS_IN_A_TASK = 512;

    private final class Task {
        final List<Job> jobs;
        final AtomicInteger started = new AtomicInteger();
        final long startedAtNanos = flow.timers().nowNanos();
        /** The jobs [from, to) are still this task's. */
        int from;

        int to;
        boolean interrupted;

        Timers.@Nullable Timer recall;

        Task(List<Job> jobs) {
            this.jobs = jobs;
            this.to = jobs.size();
        }

        void work() {
            try {
                for (int i = started.getAndIncrement(); i < jobs.size(); i = started.getAndIncrement()) {
                    jobs.get(i).run(plan);
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }

        /** Takes back every job but the running one, so that a slow record holds up only its own key. */
        void recall() {
            int end = Math.min(to, started.getAndSet(jobs.size()));
            while (from < end - 1) {
                conclude(jobs.get(from++), true);
            }
            for (int i = end; i < to; i++) {
                conclude(jobs.get(i), false);
            }
            to = end;
            dispatch.request();
        }
    }

    private final Flow flow;
    private final Site site;
    private final Plan plan;
    private final Stage next;
    private final Workers.Crew crew;
    private final Flow.Chore dispatch;
    private final Complaints complaints;
    private final KeyedQueues<Job> queues = new KeyedQueues<>();
    private final Map<Task, Workers.Running> running = new LinkedHashMap<>();
    private long nanosPerJob = TASK_NANOS;
    private long grownBytes;
    private String lastRejection = "";

    public ProcessorStage(Flow flow, Site site, Plan plan, Stage next) {
        this.flow = flow;
        this.site = site;
        this.plan = plan;
        this.next = next;
        this.crew = flow.workers().atMost(plan.threads());
        this.dispatch = flow.chore(this::dispatch);
        this.complaints = new Complaints(site, flow.timers());
        flow.register(this);
    }

    @Override
    public void accept(Parcel parcel) {
        if (parcel.claim().isCancelled()) {
            parcel.claim().forfeit();
            parcel.receipt().settled();
            return;
        }
        parcel.claim().processing(1);
        queues.add(queues.laneFor(parcel.key()), new Job(parcel));
        dispatch.request();
    }

    @Override
    public void purge() {
        List.copyOf(running.keySet()).forEach(Task::recall);
        queues.removeCancelled().forEach(this::forfeit);
        dispatch.request();
    }

    @Override
    public void interruptCancelled() {
        for (Task task : List.copyOf(running.keySet())) {
            task.recall();
            if (task.from < task.to && task.jobs.get(task.from).parcel.claim().isCancelled()) {
                task.interrupted = true;
                requireNonNull(running.get(task)).interrupt();
            }
        }
    }

    @Override
    public Optional<String> waitingFor() {
        return running.keySet().stream()
                .findFirst()
                .map(oldest -> "the processors of %s, busy for %d s"
                        .formatted(
                                site.path(),
                                TimeUnit.NANOSECONDS.toSeconds(flow.timers().nowNanos() - oldest.startedAtNanos)))
                .or(() -> queues.hasParked()
                        ? Optional.of("a message that the output rejects to be processed again: "
                                + site.redactor().redact(lastRejection))
                        : Optional.empty());
    }

    private void dispatch() {
        // Each thread has a second task waiting, so that it goes on without a round trip to the owner.
        while (running.size() < 2 * plan.threads() && queues.peek() != null) {
            if (grownBytes > flow.budget().limit() / 2) {
                flow.flush(Trigger.BUDGET);
                return;
            }
            long size = Math.min(MOST_JOBS_IN_A_TASK, TASK_NANOS / Math.max(1, nanosPerJob));
            List<Job> jobs = new ArrayList<>();
            do {
                // A job that is to be processed again must not have been overtaken by its successor.
                jobs.add(queues.take(plan.rejection() == null));
            } while (jobs.size() < size && queues.peek() != null);
            queues.endCut();
            Task task = new Task(jobs);
            if (jobs.size() > 1) {
                task.recall = flow.timers().after(RECALL_NANOS, task::recall);
            }
            running.put(task, crew.start(task::work, () -> finish(task)));
        }
    }

    private void finish(Task task) {
        running.remove(task);
        if (task.recall != null) {
            task.recall.cancel();
        }
        if (task.to > 0) {
            long taken = (flow.timers().nowNanos() - task.startedAtNanos) / task.to;
            nanosPerJob = (3 * nanosPerJob + taken) / 4;
        }
        for (Job job : task.jobs.subList(task.from, task.to)) {
            // A processor may have answered the interrupt by flagging its messages, which is no real result.
            conclude(job, job.finished && !task.interrupted);
        }
        dispatch.request();
    }

    private void conclude(Job job, boolean hasResults) {
        Message doomed = hasResults ? job.doomed : null;
        if (hasResults && doomed == null) {
            queues.remove(job);
            forward(job);
            job.parcel.claim().processing(-1);
            return;
        }
        job.finished = false;
        if (job.parcel.claim().isCancelled()) {
            queues.remove(job);
            forfeit(job);
        } else if (doomed == null) {
            queues.putBack(job);
        } else {
            processAgainLater(job, Objects.requireNonNullElse(doomed.error(), "it was routed to reject"));
        }
    }

    private void processAgainLater(Job job, String reason) {
        complaints.add("The output rejects a message, so it will be processed again", new Exception(reason));
        lastRejection = reason;
        queues.park(job);
        flow.timers().after(Backoff.STANDARD.nanosAfter(++job.rejections), () -> {
            if (job.state == Queued.State.PARKED) {
                queues.putBack(job);
                dispatch.request();
            }
        });
    }

    private void forward(Job job) {
        Parcel parcel = job.parcel;
        Join join = new Join(job.growth == 0 ? parcel : parcel.with(charged(parcel.receipt(), job.growth)));
        join.keep(job::untraced);
        for (List<Message> result : job.results) {
            if (!result.isEmpty()) {
                next.accept(join.part(result, job.descentOf(result)));
            }
        }
        join.release();
    }

    private Receipt charged(Receipt receipt, long bytes) {
        grownBytes += bytes;
        flow.budget().add(bytes);
        return new Receipt() {
            @Override
            public void settled() {
                grownBytes -= bytes;
                flow.budget().add(-bytes);
                dispatch.request();
                receipt.settled();
            }

            @Override
            public void refused(Refusal refusal) {
                receipt.refused(refusal);
            }
        };
    }

    private void forfeit(Job job) {
        job.parcel.claim().processing(-1);
        job.parcel.claim().forfeit();
        job.parcel.receipt().settled();
    }
}
