package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.OutputDownException;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Workers;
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
    private final class Write {
        final List<Entry> batch;
        final long startedAtNanos = flow.timers().nowNanos();
        boolean interrupted;

        @Nullable
        Exception failure;

        Write(List<Entry> batch) {
            this.batch = batch;
        }
    }

    private final Destination destination;
    private final int maxInFlight;
    private final Complaints complaints;
    private final Map<Write, Workers.Running> inFlight = new LinkedHashMap<>();
    private final boolean failsOver;
    private long successes;
    private boolean connecting = true;

    /** {@code failsOver} is whether a {@code fallback} takes what the destination refuses */
    public WritingBatcher(Flow flow, Destination destination, OutputPolicy policy, boolean failsOver) {
        super(flow, destination.site(), policy.batching(), policy.order());
        this.destination = destination;
        this.failsOver = failsOver;
        this.maxInFlight = policy.maxInFlight();
        this.complaints = new Complaints(site, flow.timers());
        flow.timers().after(0, () -> connect(1));
    }

    @Override
    public void interruptCancelled() {
        inFlight.forEach((write, running) -> {
            if (write.batch.stream().anyMatch(entry -> entry.parcel.claim().isCancelled())) {
                write.interrupted = true;
                running.interrupt();
            }
        });
    }

    @Override
    public Optional<String> waitingFor() {
        return inFlight.keySet().stream()
                .findFirst()
                .map(oldest -> "a write of %d to %s, out for %d s"
                        .formatted(
                                oldest.batch.size(),
                                site.path(),
                                TimeUnit.NANOSECONDS.toSeconds(flow.timers().nowNanos() - oldest.startedAtNanos)))
                .or(super::waitingFor);
    }

    @Override
    boolean canSend() {
        return inFlight.size() < maxInFlight;
    }

    @Override
    void send(List<Entry> batch) {
        Exception down = failsOver ? destination.downBecause() : null;
        // A retry has nowhere else to go, so it is really tried.
        if (down != null && batch.get(0).failures == 0) {
            Exception failure = new OutputDownException(down);
            refuse(batch, unused -> failure);
            countWriting(batch, -1);
            return;
        }
        Write write = new Write(batch);
        Runnable work = () -> write.failure = destination.write(messagesOf(batch));
        inFlight.put(write, flow.workers().start(work, () -> finish(write)));
    }

    /** Connects ahead of the first write, and after a lost connection, so that the output comes back without a write having to find out. */
    private void connect(int attempt) {
        AtomicReference<@Nullable Exception> outcome = new AtomicReference<>();
        flow.workers().start(() -> outcome.set(destination.connect()), () -> {
            Exception failure = outcome.get();
            connecting = failure != null;
            if (failure != null) {
                complaints.add("Cannot connect", failure);
                flow.timers().after(Backoff.STANDARD.nanosAfter(attempt), () -> connect(attempt + 1));
            }
        });
    }

    private void finish(Write write) {
        inFlight.remove(write);
        List<Entry> batch = write.batch;
        Exception failure = write.failure;
        if (!connecting && !destination.isConnected()) {
            connecting = true;
            connect(1);
        }
        if (failure == null) {
            successes++;
            batch.forEach(this::settle);
        } else if (failure instanceof PartialWriteException partial) {
            finishPartly(write, partial);
        } else if (write.interrupted) {
            batch.forEach(this::putBack);
        } else {
            complaints.add("A write failed", failure);
            Cohort.regroup(batch, successes);
            refuse(batch, unused -> failure);
        }
        countWriting(batch, -1);
        dispatch.request();
    }

    private void finishPartly(Write write, PartialWriteException partial) {
        Map<Entry, Exception> causes = new LinkedHashMap<>();
        List<Entry> written = new ArrayList<>();
        for (int i = 0; i < write.batch.size(); i++) {
            Entry entry = write.batch.get(i);
            Exception cause = partial.failures().get(i);
            entry.cohort = null;
            if (cause != null && !write.interrupted) {
                complaints.add("A message was refused", cause);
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

    /** Entries of one parcel that failed for one reason share a refusal, so that a batch fails over as a batch. */
    @SuppressWarnings("ReferenceEquality") // Parcels with equal contents are still different parcels.
    private void refuse(List<Entry> failed, Function<Entry, Exception> causeOf) {
        failed.forEach(queues::park);
        for (int from = 0, to = 0; from < failed.size(); from = to) {
            Entry first = failed.get(from);
            Exception cause = causeOf.apply(first);
            BitSet indices = new BitSet();
            while (to < failed.size()
                    && failed.get(to).parcel == first.parcel
                    && causeOf.apply(failed.get(to)) == cause) {
                failed.get(to).failures++;
                indices.set(failed.get(to++).index);
            }
            List<Entry> group = failed.subList(from, to);
            List<Runnable> retriesOver = group.stream()
                    .map(entry -> entry.afterRetry)
                    .filter(Objects::nonNull)
                    .toList();
            group.forEach(entry -> entry.afterRetry = null);
            boolean holdsKey =
                    first.parcel.key() != null || first.parcel.messages().size() > group.size();
            first.parcel
                    .receipt()
                    .refused(new Refusal(
                            indices,
                            cause,
                            first.failures,
                            holdsKey ? Refusal.Holds.LATER_OF_ITS_KEY : Refusal.Holds.NOTHING,
                            new Parked(group)));
            retriesOver.forEach(Runnable::run);
        }
    }

    private final class Parked implements Refusal.Verdict {
        private final List<Entry> entries;
        private int unresolved;

        Parked(List<Entry> entries) {
            this.entries = entries;
        }

        @Override
        public void retry(Runnable whenOver) {
            List<Entry> parked = stillParked();
            unresolved = parked.size();
            for (Entry entry : parked) {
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
        private List<Entry> stillParked() {
            return entries.stream()
                    .filter(entry -> entry.state == Queued.State.PARKED)
                    .toList();
        }
    }
}
