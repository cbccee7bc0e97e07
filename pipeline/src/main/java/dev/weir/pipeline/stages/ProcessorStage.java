package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.flow.Attempt;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.FailedMessageException;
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
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Runs parcels through processors: one after another within a key, and in parallel across keys. A parcel lets its
 * successor go as soon as its results are with the next stage.
 */
public final class ProcessorStage implements Stage, Holder {
    /**
     * What a stage runs, and what it knows of the outputs after it.
     *
     * @param failuresAreHandled whether something upstream acts on refusals, and so needs to know exactly which messages they are about
     * @param withholdsFlagged whether no output downstream would write a message that has an unchecked error
     */
    public record Plan(
            Processor processor,
            int threads,
            boolean failuresAreHandled,
            @Nullable Rejection rejection,
            boolean withholdsFlagged) {}

    /** A task holds about this much work: enough to hide the hand-over, and one job if jobs are slow. */
    private static final long TASK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

    private static final long RECALL_NANOS = TimeUnit.MILLISECONDS.toNanos(25);
    private static final int MOST_JOBS_IN_A_TASK = 512;

    /** A small budget is meant to limit what waits, and not how large one message may be. */
    private static final long LEAST_EXPANSION_BYTES = 16 << 20;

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
            Set<Object> heldKeys = new HashSet<>();
            for (int i = started.getAndIncrement(); i < jobs.size(); i = started.getAndIncrement()) {
                Job job = jobs.get(i);
                if (!heldKeys.isEmpty() && heldKeys.contains(job.parcel.key())) {
                    continue;
                }
                try {
                    job.run(plan);
                } catch (InterruptedException e) {
                    job.crowded = e instanceof Attempt.Crowded;
                    return;
                }
                if (job.failed() && job.parcel.key() != null) {
                    heldKeys.add(job.parcel.key());
                }
                if (job.growth > 0 && expansions.used() > expansions.limit() / 2) {
                    return;
                }
            }
        }

        /** Takes back every job but the running one, so that a slow record holds up only its own key. */
        void recall() {
            int end = Math.min(to, started.getAndSet(jobs.size()));
            while (from < end - 1) {
                Job done = jobs.get(from++);
                conclude(done, done.finished);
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
    private final Resequencer resequencer = new Resequencer(this::forward);

    /** What running jobs have grown by. */
    private final ByteBudget expansions;

    private long nanosPerJob = TASK_NANOS;

    /** What finished jobs have grown by until they are written, and the part of that which has left the stage. */
    private long grownBytes;

    private long forwardedGrowthBytes;

    /** Tasks run one at a time until this job has had its turn. */
    private @Nullable Job crowded;

    private String lastRejection = "";

    public ProcessorStage(Flow flow, Site site, Plan plan, Stage next) {
        this.flow = flow;
        this.site = site;
        this.plan = plan;
        this.next = next;
        this.crew = flow.workers().atMost(plan.threads());
        this.dispatch = flow.chore(this::dispatch);
        this.complaints = new Complaints(site, flow.timers());
        this.expansions = new ByteBudget(Math.max(flow.budget().limit(), LEAST_EXPANSION_BYTES));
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
        Job job = new Job(parcel);
        queues.add(queues.laneFor(parcel.key()), job);
        if (parcel.claim().keepsInputOrder()) {
            resequencer.add(job);
        }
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
                requireNonNull(task.jobs.get(task.from).attempt).conclude(false);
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
                .or(() -> queues.hasParked() && !lastRejection.isEmpty()
                        ? Optional.of("a message that the output rejects to be processed again: "
                                + site.redactor().redact(lastRejection))
                        : Optional.empty());
    }

    private void dispatch() {
        // Each thread has a second task waiting, so that it goes on without a round trip to the owner. That task may
        // pass
        // records whose keys are in the first, which a single thread must not do.
        int mostTasks = plan.threads() == 1 || crowded != null ? 1 : 2 * plan.threads();
        while (running.size() < mostTasks && queues.peek() != null) {
            // Results that wait for an earlier job cannot make room until it has run.
            if (grownBytes > flow.budget().limit() / 2 && (forwardedGrowthBytes > 0 || !running.isEmpty())) {
                flow.flush(Trigger.BUDGET);
                return;
            }
            long size = Math.min(MOST_JOBS_IN_A_TASK, TASK_NANOS / Math.max(1, nanosPerJob));
            List<Job> jobs = new ArrayList<>();
            do {
                Job job = queues.take(true);
                job.attempt = new Attempt(expansions);
                jobs.add(job);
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
        Attempt attempt = requireNonNull(job.attempt);
        attempt.settleAt(0);
        if (job.crowded) {
            crowded = job;
            job.crowded = false;
        } else if (job == crowded && hasResults) {
            crowded = null;
        }
        if (hasResults && !job.failed()) {
            succeed(job, attempt);
            return;
        }
        attempt.conclude(false);
        job.finished = false;
        job.results = List.of();
        if (job.parcel.claim().isCancelled()) {
            queues.remove(job);
            forfeit(job);
        } else if (hasResults) {
            processAgainLater(job);
        } else {
            queues.putBack(job);
        }
    }

    private void succeed(Job job, Attempt attempt) {
        queues.remove(job);
        if (job.rejections > 0) {
            job.parcel.claim().held(null);
        }
        if (attempt.isFollowed()) {
            job.parcel.claim().adopt(attempt);
        }
        if (job.growth > 0) {
            grownBytes += job.growth;
            flow.budget().add(job.growth);
        }
        resequencer.complete(job);
    }

    private void processAgainLater(Job job) {
        queues.park(job);
        resequencer.remove(job);
        if (job.doomed == null) {
            job.parcel.claim().held(FailedMessageException.of(requireNonNull(job.withheld)));
        } else {
            lastRejection = Objects.requireNonNullElse(job.doomed.error(), "it was routed to reject");
            complaints.add("The output rejects a message, so it will be processed again", new Exception(lastRejection));
        }
        job.doomed = null;
        job.withheld = null;
        flow.timers().after(Backoff.STANDARD.nanosAfter(++job.rejections), () -> {
            if (job.state == Queued.State.PARKED) {
                queues.putBack(job);
                dispatch.request();
            }
        });
    }

    private void forward(Job job) {
        Parcel parcel = job.parcel;
        Attempt attempt = requireNonNull(job.attempt);
        // What is refused may fail over to other processors, which must not take it for written.
        Attempt undoneIfRefused = plan.failuresAreHandled() && attempt.isFollowed() ? attempt : null;
        Join join = new Join(
                job.growth == 0 && undoneIfRefused == null
                        ? parcel
                        : parcel.with(following(parcel.receipt(), job.growth, undoneIfRefused)));
        join.keep(job::untraced);
        for (List<Message> result : job.results) {
            if (!result.isEmpty()) {
                next.accept(join.part(result, job.descentOf(result)));
            }
        }
        join.release();
        parcel.claim().processing(-1);
    }

    private Receipt following(Receipt receipt, long bytes, @Nullable Attempt undoneIfRefused) {
        forwardedGrowthBytes += bytes;
        return new Receipt() {
            @Override
            public void settled() {
                grownBytes -= bytes;
                forwardedGrowthBytes -= bytes;
                flow.budget().add(-bytes);
                dispatch.request();
                receipt.settled();
            }

            @Override
            public void refused(Refusal refusal) {
                if (undoneIfRefused != null) {
                    undoneIfRefused.conclude(false);
                }
                receipt.refused(refusal);
            }
        };
    }

    private void forfeit(Job job) {
        crowded = job == crowded ? null : crowded;
        resequencer.remove(job);
        job.parcel.claim().processing(-1);
        job.parcel.claim().forfeit();
        job.parcel.receipt().settled();
    }
}
