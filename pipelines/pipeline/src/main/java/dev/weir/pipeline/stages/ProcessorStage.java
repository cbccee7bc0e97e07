package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.BufferingStage;
import dev.weir.pipeline.flow.ByteBudget;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Runs batches through processors: one after another within a key, and in parallel across keys. A batch lets its
 * successor go as soon as its results are with the next stage.
 */
public final class ProcessorStage implements Stage, BufferingStage {
    /**
     * What a stage runs, and what it knows of the outputs after it.
     *
     * @param failuresAreHandled whether something upstream acts on refusals, and so needs to know exactly which messages they are about
     * @param withholds which messages with an unchecked error some output downstream is certain not to write
     */
    public record Plan(
            Processor processor,
            int threads,
            boolean failuresAreHandled,
            @Nullable RejectionTest rejection,
            RejectionTest withholds) {}

    /** A small budget is meant to limit what waits, and not how large one message may be. */
    private static final long LEAST_EXPANSION_BYTES = 16 << 20;

    private final class Processing implements WorkerTasks.Jobs<ProcessorJob> {
        @Override
        public WorkerTasks.Next run(ProcessorJob job) {
            try {
                job.run(plan);
            } catch (InterruptedException e) {
                job.crowded = e instanceof ProcessingAttempt.OutOfSharedMemory;
                return WorkerTasks.Next.STOP;
            }
            if (job.growth > 0 && expansions.used() > expansions.limit() / 2) {
                return WorkerTasks.Next.STOP;
            }
            return job.failed() ? WorkerTasks.Next.SKIP_ITS_KEY : WorkerTasks.Next.GO_ON;
        }

        @Override
        public @Nullable Object keyOf(ProcessorJob job) {
            return job.keyed.key();
        }

        @Override
        public void conclude(ProcessorJob job, boolean interrupted) {
            // A processor may have answered the interrupt by flagging its messages, which is no real result.
            ProcessorStage.this.conclude(job, job.finished && !interrupted);
        }
    }

    private final StageScheduler scheduler;
    private final ComponentScope scope;
    private final Plan plan;
    private final Stage next;
    private final StageScheduler.Task dispatch;
    private final ThrottledLog failureLog;
    private final KeyedQueues<ProcessorJob> queues = new KeyedQueues<>();
    private final WorkerTasks<ProcessorJob> tasks;
    private final Resequencer resequencer = new Resequencer(this::forward);

    /** What running jobs have grown by. */
    private final ByteBudget expansions;

    /** What finished jobs have grown by until they are written, and the part of that which has left the stage. */
    private long grownBytes;

    private long forwardedGrowthBytes;

    /** Tasks run one at a time until this job has had its turn. */
    private @Nullable ProcessorJob crowded;

    private String lastRejection = "";

    public ProcessorStage(StageScheduler scheduler, ComponentScope scope, Plan plan, Stage next) {
        this.scheduler = scheduler;
        this.scope = scope;
        this.plan = plan;
        this.next = next;
        this.dispatch = scheduler.task(this::dispatch);
        this.tasks = new WorkerTasks<>(
                scheduler.timers(), scheduler.workers().atMost(plan.threads()), new Processing(), dispatch::request);
        this.failureLog = new ThrottledLog(scope, scheduler.timers());
        this.expansions = new ByteBudget(Math.max(scheduler.budget().limit(), LEAST_EXPANSION_BYTES));
        scheduler.register(this);
    }

    @Override
    public void accept(KeyedBatch keyed) {
        if (keyed.sources().isCancelled()) {
            keyed.sources().forfeit();
            keyed.acks().settled();
            return;
        }
        keyed.sources().processing(1);
        ProcessorJob job = new ProcessorJob(keyed);
        queues.add(queues.laneFor(keyed.key()), job);
        if (keyed.sources().keepsInputOrder()) {
            resequencer.add(job);
        }
        dispatch.request();
    }

    @Override
    public void purge() {
        tasks.recallAll();
        queues.removeCancelled().forEach(this::forfeit);
        dispatch.request();
    }

    @Override
    public void interruptCancelled() {
        tasks.interrupt(job -> {
            boolean cancelled = job.keyed.sources().isCancelled();
            if (cancelled) {
                requireNonNull(job.attempt).conclude(false);
            }
            return cancelled;
        });
    }

    @Override
    public Optional<String> waitingFor() {
        return tasks.describeOldest(
                        (job, seconds) -> "the processors of %s, busy for %d s".formatted(scope.path(), seconds))
                .or(() -> queues.hasParked() && !lastRejection.isEmpty()
                        ? Optional.of("a message that the output rejects to be processed again: "
                                + scope.redactor().redact(lastRejection))
                        : Optional.empty());
    }

    private void dispatch() {
        // Each thread has a second task waiting, so that it goes on without a round trip to the owner. That task may
        // pass records whose keys are in the first, which a single thread must not do.
        int mostTasks = plan.threads() == 1 || crowded != null ? 1 : 2 * plan.threads();
        while (tasks.count() < mostTasks && queues.peek() != null) {
            // Results that wait for an earlier job cannot make room until it has run.
            if (grownBytes > scheduler.budget().limit() / 2 && (forwardedGrowthBytes > 0 || tasks.count() > 0)) {
                scheduler.flush(FlushTrigger.BUDGET);
                return;
            }
            int size = tasks.jobsPerTask();
            List<ProcessorJob> jobs = new ArrayList<>();
            do {
                ProcessorJob job = queues.take(true);
                job.attempt = new ProcessingAttempt(expansions);
                jobs.add(job);
            } while (jobs.size() < size && queues.peek() != null);
            queues.endCut();
            tasks.start(jobs);
        }
    }

    private void conclude(ProcessorJob job, boolean hasResults) {
        ProcessingAttempt attempt = requireNonNull(job.attempt);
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
        if (job.keyed.sources().isCancelled()) {
            queues.remove(job);
            forfeit(job);
        } else if (hasResults) {
            processAgainLater(job);
        } else {
            queues.putBack(job);
        }
    }

    private void succeed(ProcessorJob job, ProcessingAttempt attempt) {
        queues.remove(job);
        if (job.rejections > 0) {
            job.keyed.sources().held(null);
        }
        if (attempt.isFollowed()) {
            job.keyed.sources().adopt(attempt);
        }
        if (job.growth > 0) {
            grownBytes += job.growth;
            scheduler.budget().add(job.growth);
        }
        resequencer.complete(job);
    }

    private void processAgainLater(ProcessorJob job) {
        queues.park(job);
        resequencer.remove(job);
        if (job.starved) {
            failureLog.add("A message will be processed again", new Exception("the heap is full for now"));
        } else if (job.doomed == null) {
            job.keyed.sources().held(FailedMessageException.of(requireNonNull(job.withheld)));
        } else {
            lastRejection = Objects.requireNonNullElse(job.doomed.error(), "it was routed to reject");
            failureLog.add("The output rejects a message, so it will be processed again", new Exception(lastRejection));
        }
        job.doomed = null;
        job.withheld = null;
        scheduler.timers().after(Backoff.STANDARD.nanosAfter(++job.rejections), () -> {
            if (job.state == KeyedElement.State.PARKED) {
                queues.putBack(job);
                dispatch.request();
            }
        });
    }

    private void forward(ProcessorJob job) {
        KeyedBatch keyed = job.keyed;
        ProcessingAttempt attempt = requireNonNull(job.attempt);
        // What is refused may fail over to other processors, which must not take it for written.
        ProcessingAttempt undoneIfRefused = plan.failuresAreHandled() && attempt.isFollowed() ? attempt : null;
        SplitBatch join = new SplitBatch(
                job.growth == 0 && undoneIfRefused == null
                        ? keyed
                        : keyed.with(following(keyed.acks(), job.growth, undoneIfRefused)));
        join.keep(job::untraced);
        for (List<Message> result : job.results) {
            if (!result.isEmpty()) {
                next.accept(join.part(result, job.descentOf(result)));
            }
        }
        join.release();
        keyed.sources().processing(-1);
    }

    private AckHandler following(AckHandler acks, long bytes, @Nullable ProcessingAttempt undoneIfRefused) {
        forwardedGrowthBytes += bytes;
        return new AckHandler() {
            @Override
            public void settled() {
                grownBytes -= bytes;
                forwardedGrowthBytes -= bytes;
                scheduler.budget().add(-bytes);
                dispatch.request();
                acks.settled();
            }

            @Override
            public void refused(Nack nack) {
                if (undoneIfRefused != null) {
                    undoneIfRefused.conclude(false);
                }
                acks.refused(nack);
            }
        };
    }

    private void forfeit(ProcessorJob job) {
        crowded = job == crowded ? null : crowded;
        resequencer.remove(job);
        job.keyed.sources().processing(-1);
        job.keyed.sources().forfeit();
        job.keyed.acks().settled();
    }
}
