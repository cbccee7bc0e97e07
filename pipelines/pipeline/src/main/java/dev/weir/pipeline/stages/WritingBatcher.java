package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.OutputDownException;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes batches to a destination. A refused message stays at the front of its key until it gets a verdict. */
public final class WritingBatcher extends Batcher {
    private static final long MAX_REST_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final class Write {
        final List<BatcherEntry> batch;
        final long startedAtNanos = scheduler.timers().nowNanos();
        boolean attempted;

        @Nullable
        Exception failure;

        Write(List<BatcherEntry> batch) {
            this.batch = batch;
        }
    }

    private final class Writing implements WorkerTasks.Jobs<Write> {
        @Override
        public WorkerTasks.Next run(Write write) {
            write.attempted = true;
            write.failure = destination.write(messagesOf(write.batch));
            if (write.failure == null) {
                return WorkerTasks.Next.GO_ON;
            }
            boolean othersMayPass = destination.isConnected() && !(write.failure instanceof InterruptedException);
            return othersMayPass ? WorkerTasks.Next.SKIP_ITS_KEY : WorkerTasks.Next.STOP;
        }

        /** Writes share a task only if they are batches as they arrived, each of which has one key. */
        @Override
        public @Nullable Object keyOf(Write write) {
            return write.batch.get(0).keyed.key();
        }

        @Override
        public void conclude(Write write, boolean interrupted) {
            if (write.attempted) {
                finish(write, interrupted);
            } else {
                write.batch.forEach(WritingBatcher.this::putBack);
            }
            countWriting(write.batch, -1);
        }
    }

    private final OutputWriter destination;
    private final int maxInFlight;
    private final ThrottledLog failureLog;
    private final WorkerTasks<Write> inFlight;
    private final boolean failsOver;
    private long successes;
    private boolean connecting = true;
    private int outagesInARow;
    /** Why messages pass the destination by although it connects, and until when. */
    private @Nullable Exception restingAfter;

    private long restEndNanos;

    /** {@code failsOver} is whether a {@code fallback} takes what the destination refuses */
    public WritingBatcher(StageScheduler scheduler, OutputWriter destination, OutputPolicy policy, boolean failsOver) {
        super(scheduler, destination.scope(), policy.batching(), policy.order());
        this.destination = destination;
        this.failsOver = failsOver;
        this.maxInFlight = policy.maxInFlight();
        this.failureLog = new ThrottledLog(scope, scheduler.timers());
        this.inFlight =
                new WorkerTasks<>(scheduler.timers(), scheduler.workers()::start, new Writing(), dispatch::request);
        scheduler.timers().after(0, () -> connect(1));
    }

    @Override
    public void purge() {
        inFlight.recallAll();
        super.purge();
    }

    @Override
    public void interruptCancelled() {
        inFlight.interrupt(write ->
                write.batch.stream().anyMatch(entry -> entry.keyed.sources().isCancelled()));
    }

    public OutputWriter destination() {
        return destination;
    }

    /** Call on the flow's thread. */
    public Duration oldestWrite() {
        return Duration.ofNanos(inFlight.oldestAgeNanos());
    }

    @Override
    public Optional<String> waitingFor() {
        String name = scope.path()
                + destination.address().map(address -> " at " + address).orElse("");
        return inFlight.describeOldest((write, seconds) ->
                        "a write of %d to %s, out for %d s".formatted(write.batch.size(), name, seconds))
                .or(super::waitingFor);
    }

    @Override
    boolean canSend() {
        return inFlight.count() < maxInFlight;
    }

    /** Writes queue behind each other only when there are more of them than may be in flight. */
    @Override
    int batchesPerSend() {
        int share = queues.readyCount() / (maxInFlight - inFlight.count());
        return downBecause() != null ? 1 : Math.max(1, Math.min(share, inFlight.jobsPerTask()));
    }

    @Override
    void send(List<List<BatcherEntry>> batches) {
        Exception down = failsOver && batches.size() == 1 ? downBecause() : null;
        List<BatcherEntry> first = batches.get(0);
        // A retry has nowhere else to go, so it is really tried.
        if (down != null && first.get(0).failures == 0) {
            Exception failure = new OutputDownException(down);
            refuse(first, unused -> failure);
            countWriting(first, -1);
            return;
        }
        List<Write> writes = new ArrayList<>(batches.size());
        batches.forEach(batch -> writes.add(new Write(batch)));
        inFlight.start(writes);
    }

    private @Nullable Exception downBecause() {
        boolean rests = restingAfter != null && scheduler.timers().nowNanos() - restEndNanos < 0;
        return rests ? restingAfter : destination.downBecause();
    }

    /**
     * A server may take connections and yet answer no write, which only a real write can show. After two such writes it
     * rests for four times as long as the last one took, so that trying costs at most a fifth of the time.
     */
    private void noteOutage(Write write) {
        Exception outage = write.failure == null ? null : OutputWriter.outageIn(write.failure);
        if (outage == null) {
            outagesInARow = 0;
            restingAfter = null;
        } else if (write.batch.get(0).failures == 0 && ++outagesInARow >= 2 && destination.downBecause() == null) {
            long nowNanos = scheduler.timers().nowNanos();
            restingAfter = outage;
            restEndNanos = nowNanos + Math.min(MAX_REST_NANOS, 4 * (nowNanos - write.startedAtNanos));
        }
    }

    /** Connects ahead of the first write, and after a lost connection, so that the output comes back without a write having to find out. */
    private void connect(int attempt) {
        AtomicReference<@Nullable Exception> outcome = new AtomicReference<>();
        scheduler.workers().start(() -> outcome.set(destination.connect()), () -> {
            Exception failure = outcome.get();
            connecting = failure != null;
            if (failure != null) {
                // Connecting tells when it is back.
                restingAfter = null;
                failureLog.add("Cannot connect", failure);
                scheduler.timers().after(Backoff.STANDARD.nanosAfter(attempt), () -> connect(attempt + 1));
            }
        });
    }

    private void finish(Write write, boolean interrupted) {
        List<BatcherEntry> batch = write.batch;
        Exception failure = write.failure;
        noteOutage(write);
        if (!connecting && !destination.isConnected()) {
            connecting = true;
            connect(1);
        }
        if (failure == null) {
            successes++;
            batch.forEach(this::settle);
        } else if (failure instanceof PartialWriteException partial) {
            finishPartly(write, partial, interrupted);
        } else if (interrupted) {
            batch.forEach(this::putBack);
        } else {
            failureLog.add("A write failed", failure);
            RetryGroup.regroup(batch, successes);
            refuse(batch, unused -> failure);
        }
    }

    private void finishPartly(Write write, PartialWriteException partial, boolean interrupted) {
        Map<BatcherEntry, Exception> causes = new LinkedHashMap<>();
        List<BatcherEntry> written = new ArrayList<>();
        for (int i = 0; i < write.batch.size(); i++) {
            BatcherEntry entry = write.batch.get(i);
            Exception cause = partial.failures().get(i);
            entry.retryGroup = null;
            if (cause != null && !interrupted) {
                failureLog.add("A message was refused", cause);
                causes.put(entry, cause);
            } else if (cause != null || !partial.wasAttempted(i)) {
                putBack(entry);
            } else {
                written.add(entry);
            }
        }
        written.forEach(this::settle);
        refuse(List.copyOf(causes.keySet()), entry -> requireNonNull(causes.get(entry)));
    }

    /** Entries of one batch that failed for one reason share a refusal, so that a batch fails over as a batch. */
    @SuppressWarnings("ReferenceEquality") // Batches with equal contents are still different batches.
    private void refuse(List<BatcherEntry> failed, Function<BatcherEntry, Exception> causeOf) {
        failed.forEach(queues::park);
        for (int from = 0, to = 0; from < failed.size(); from = to) {
            BatcherEntry first = failed.get(from);
            Exception cause = causeOf.apply(first);
            BitSet indices = new BitSet();
            while (to < failed.size()
                    && failed.get(to).keyed == first.keyed
                    && causeOf.apply(failed.get(to)) == cause) {
                failed.get(to).failures++;
                indices.set(failed.get(to++).index);
            }
            List<BatcherEntry> group = failed.subList(from, to);
            List<Runnable> retriesOver = group.stream()
                    .map(entry -> entry.afterRetry)
                    .filter(Objects::nonNull)
                    .toList();
            group.forEach(entry -> entry.afterRetry = null);
            boolean holdsKey =
                    first.keyed.key() != null || first.keyed.messages().size() > group.size();
            first.keyed
                    .acks()
                    .refused(new Nack(
                            indices,
                            cause,
                            first.failures,
                            holdsKey ? Nack.Holds.LATER_OF_ITS_KEY : Nack.Holds.NOTHING,
                            new Parked(group)));
            retriesOver.forEach(Runnable::run);
        }
    }

    private final class Parked implements Nack.Verdict {
        private final List<BatcherEntry> entries;
        private int unresolved;

        Parked(List<BatcherEntry> entries) {
            this.entries = entries;
        }

        @Override
        public void retry(Runnable whenOver) {
            List<BatcherEntry> parked = stillParked();
            unresolved = parked.size();
            for (BatcherEntry entry : parked) {
                entry.afterRetry = () -> {
                    if (--unresolved == 0) {
                        whenOver.run();
                    }
                };
                putBack(entry);
            }
            if (parked.isEmpty()) {
                whenOver.run();
            }
        }

        @Override
        public void abandon() {
            stillParked().forEach(WritingBatcher.this::settle);
            dispatch.request();
        }

        /** A purge may have taken some meanwhile. */
        private List<BatcherEntry> stillParked() {
            return entries.stream()
                    .filter(entry -> entry.state == KeyedElement.State.PARKED)
                    .toList();
        }
    }
}
