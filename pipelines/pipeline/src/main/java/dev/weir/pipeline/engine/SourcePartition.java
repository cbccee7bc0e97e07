package dev.weir.pipeline.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.flow.Timers;
import dev.weir.pipeline.metrics.LatencySummary;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One partition's way through the engine: admission within its window, acknowledgement, and its end. */
final class SourcePartition<P> {
    /** Hears about each record once, on any thread, for inputs that answer their senders. */
    interface Listener<P> {
        void settled(P position, @Nullable Exception failure);
    }

    private enum Phase {
        READING,
        /** No more records will come. */
        DRAINING,
        /** Batches no longer wait even for records that are among the processors. */
        HURRYING,
        /** Only what is running may finish. */
        CANCELLED,
        CLOSED
    }

    private static final long MOST_NANOS_FOR_LAST_WRITES = TimeUnit.SECONDS.toNanos(5);

    final String name;
    final InputSpec source;
    final StageScheduler scheduler;
    final FailedRecords failures;
    private final PipelineEngine engine;
    private final PartitionLoad load;
    private final ElasticWindow window;
    private final @Nullable Listener<P> listener;
    private final CompletableFuture<Checkpoint<P>> closed;
    private final CheckpointTracker<P> tracker = new CheckpointTracker<>();
    private final InputBatcher<P> backlog;
    private final StageScheduler.Task admit;
    private final StageScheduler.Task review;
    private final LatencySummary latency;
    private final ThrottledLog failureLog;
    private final List<Timers.Timer> deadlines = new ArrayList<>();

    /** The unsettled records in flight that have attempts. */
    private final Set<InFlightRecords<P>> followed = new LinkedHashSet<>();

    private CompletableFuture<Boolean> committed = CompletableFuture.completedFuture(true);
    private @Nullable String blockedBecause;
    private Phase phase = Phase.READING;
    private boolean dropsReadAhead;
    private boolean sourceIsBlocked;
    private long unacknowledged;
    private long launched;
    private long givenUp;
    private boolean cutShort;
    private int processing;
    private int writing;
    private long freedBytes;
    private long progressAtNanos;

    SourcePartition(
            PipelineEngine engine,
            InputSpec source,
            String name,
            PartitionLoad load,
            @Nullable Listener<P> listener,
            CompletableFuture<Checkpoint<P>> closed) {
        this.engine = engine;
        this.scheduler = engine.scheduler;
        this.source = source;
        this.name = name;
        this.load = load;
        this.window = new ElasticWindow(source.window(), scheduler.timers().nowNanos());
        this.listener = listener;
        this.closed = closed;
        this.admit = scheduler.task(this::admit);
        this.review = scheduler.lateTask(this::flushIfBlocked);
        this.backlog = new InputBatcher<>(scheduler, source, admit::request);
        this.latency = source.scope().meters().latency("input_latency_ns");
        this.failureLog = new ThrottledLog(source.scope(), scheduler.timers());
        this.failures = new FailedRecords(this, source, failureLog);
    }

    void receive(List<SourceRecord<P>> records) {
        if (!isWaiting()) {
            progressAtNanos = scheduler.timers().nowNanos();
        }
        backlog.add(records);
        sourceIsBlocked = false;
        if (dropsReadAhead || isCancelled()) {
            drop(backlog.removeUnseen());
        }
        engine.watch();
        admit.request();
    }

    /** Looks again at whether the partition is blocked, after something outside it has changed. */
    void recheckBlocked() {
        admit.request();
    }

    void blockedOnAcknowledgements() {
        sourceIsBlocked = true;
        admit.request();
    }

    Checkpoint<P> checkpoint() {
        return tracker.checkpoint(backlog.positions(), cutShort || givenUp > 0);
    }

    void blocked(String reason) {
        blockedBecause = reason;
        source.scope().noteError(() -> reason);
        source.scope().log().error("{}", reason);
        engine.watch();
    }

    void joinTransaction(CompletableFuture<Boolean> outcome) {
        committed = outcome;
    }

    void follow(InFlightRecords<P> inFlight) {
        if (phase == Phase.CLOSED) {
            conclude(inFlight, false);
        } else {
            followed.add(inFlight);
        }
    }

    String nameOf(InFlightRecords<?> inFlight) {
        String first = listener == null
                ? "the record of " + name + " at " + inFlight.first.position
                : "record " + inFlight.number + " of " + name;
        return inFlight.records == 1 ? first : "the batch that starts with " + first;
    }

    void finish() {
        advanceTo(Phase.DRAINING);
        if (listener != null) {
            failures.giveUpAll();
        }
    }

    void revoke(Duration deadline) {
        if (phase == Phase.CLOSED) {
            return;
        }
        finish();
        failures.giveUpAll();
        if (source.policy().isCheckpointed()) {
            // What has joined a batch goes first, so that the tracker sees positions in order.
            dropsReadAhead = true;
            List<SourceRecord<P>> unseen = backlog.removeUnseen();
            List<SourceRecord<P>> gathered = backlog.removeOpen();
            if (!gathered.isEmpty()) {
                launch(gathered);
            }
            drop(unseen);
        }
        long nanos = deadline.toNanos();
        long cancelNanos = nanos - Math.min(nanos / 4, MOST_NANOS_FOR_LAST_WRITES);
        deadlines.add(scheduler.timers().after(nanos / 2, () -> advanceTo(Phase.HURRYING)));
        deadlines.add(scheduler.timers().after(cancelNanos, this::cancel));
        deadlines.add(scheduler.timers().after(nanos, this::expire));
    }

    boolean isCancelled() {
        return phase == Phase.CANCELLED || phase == Phase.CLOSED;
    }

    boolean isRevoked() {
        return dropsReadAhead;
    }

    /** Whether all that it will ever send is past the processors. */
    boolean hasSentAll() {
        return phase != Phase.READING && backlog.isEmpty() && processing == 0;
    }

    boolean isWaiting() {
        return unacknowledged > 0 || !backlog.isEmpty() || blockedBecause != null;
    }

    long unacknowledged() {
        return unacknowledged;
    }

    long progressAtNanos() {
        return progressAtNanos;
    }

    Optional<String> waitingFor() {
        if (failures.holdsAny() || blockedBecause != null) {
            return failures.waitingFor().or(() -> Optional.ofNullable(blockedBecause));
        }
        return backlog.gathered() == 0 || unacknowledged > 0
                ? Optional.empty()
                : Optional.of("the input batch of %s to fill (it has %d)".formatted(name, backlog.gathered()));
    }

    void countProcessing(int change) {
        processing += change;
        admit.request();
    }

    void countWriting(int change) {
        writing += change;
        if (writing == 0) {
            review.request();
        }
    }

    void countInWindow(InFlightRecords<P> inFlight, int layout, long endNanos, int change) {
        tracker.countInWindow(inFlight, layout, endNanos, change);
    }

    void settle(InFlightRecords<P> inFlight) {
        unacknowledged -= inFlight.records;
        freedBytes += inFlight.bytes;
        admit.request();
        if (phase == Phase.CLOSED) {
            return;
        }
        failures.settled(inFlight);
        if (!inFlight.attempts.isEmpty()) {
            followed.remove(inFlight);
            conclude(inFlight, !inFlight.forfeited && inFlight.discardedFor == null);
        }
        boolean withheld = inFlight.forfeited && (inFlight.failure != null || inFlight.givenUp);
        if (withheld) {
            cutShort |= inFlight.mayBeWritten;
            boolean forGood = listener != null || (source.policy().isFinite() && !dropsReadAhead);
            engine.withheld(inFlight.records, forGood, failures.holdsBackAll());
        } else if (inFlight.left) {
            cutShort |= inFlight.mayBeWritten;
        } else if (inFlight.forfeited) {
            givenUp += inFlight.records;
        }
        // Only a sender that waits for an answer hears of a withheld record now. It stays pending for a checkpoint.
        if (inFlight.forfeited && !(withheld && listener != null)) {
            return;
        }
        progressAtNanos = scheduler.timers().nowNanos();
        latency.record(progressAtNanos - inFlight.admittedAtNanos);
        if (inFlight.discardedFor != null) {
            failureLog.add("The output refused a message, and this input does not replay it", inFlight.discardedFor);
        }
        Exception cause = withheld
                ? requireNonNullElse(inFlight.failure, new IOException("an earlier message of its key failed"))
                : inFlight.discardedFor;
        Exception failure =
                cause == null ? null : new IOException(source.scope().describe(cause));
        CheckpointTracker.Pending<P> next = inFlight.first;
        for (int i = 0; i < inFlight.records; i++) {
            CheckpointTracker.Pending<P> pending = requireNonNull(next);
            next = tracker.acknowledge(pending);
            if (listener != null) {
                answer(listener, pending.position, failure, inFlight.attempts);
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The futures do not fail.
    private static <P> void answer(
            Listener<P> listener, P position, @Nullable Exception failure, List<ProcessingAttempt> attempts) {
        if (failure != null || attempts.isEmpty()) {
            listener.settled(position, failure);
            return;
        }
        attempts.stream()
                .flatMap(attempt -> attempt.originals().stream())
                .reduce(CompletableFuture.completedFuture(true), (a, b) -> a.thenCombine(b, Boolean::logicalAnd))
                .thenAccept(written -> listener.settled(
                        position,
                        written ? null : new IOException("it is a duplicate of a message that was not written")));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The future does not fail.
    private void conclude(InFlightRecords<P> inFlight, boolean written) {
        for (ProcessingAttempt attempt : inFlight.attempts) {
            if (written) {
                committed.thenAccept(attempt::conclude);
            } else {
                attempt.conclude(false);
            }
        }
    }

    private void admit() {
        window.advanceTo(scheduler.timers().nowNanos());
        load.limitReadAhead(window.readAhead());
        release();
        while (!isCancelled() && hasWindow() && processing < window.processing()) {
            FlushTrigger forced = isEmptying() ? FlushTrigger.DRAIN : load.hasBytes() ? null : FlushTrigger.BUDGET;
            List<SourceRecord<P>> records = backlog.next(forced);
            if (records.isEmpty()) {
                break;
            }
            window.countAdmitted();
            launch(records);
        }
        release();
        review.request();
    }

    private void release() {
        int consumed = backlog.takeConsumed();
        if (consumed > 0 || freedBytes > 0) {
            load.change(-consumed, -freedBytes);
            freedBytes = 0;
            engine.roomMayHaveFreed();
        }
    }

    /** Whether no more records are coming to fill a batch. */
    private boolean isEmptying() {
        return phase != Phase.READING || engine.isPaused();
    }

    private boolean hasWindow() {
        return source.policy().isLockstep() ? unacknowledged == 0 : unacknowledged < window.unacknowledged();
    }

    private void launch(List<SourceRecord<P>> records) {
        SourceRecord<P> first = records.get(0);
        CheckpointTracker.Pending<P> pending = tracker.track(first.position());
        List<Message> messages = records.size() == 1 ? first.messages() : new ArrayList<>(first.messages());
        long bytes = PartitionLoad.weigh(first);
        boolean keyed = first.key() != null;
        for (int i = 1; i < records.size(); i++) {
            SourceRecord<P> record = records.get(i);
            tracker.track(record.position());
            messages.addAll(record.messages());
            bytes += PartitionLoad.weigh(record);
            keyed |= record.key() != null;
        }
        unacknowledged += records.size();
        InFlightRecords<P> inFlight =
                new InFlightRecords<>(this, pending, records.size(), bytes, launched + 1, orderingKey(first, keyed));
        launched += records.size();
        inFlight.writtenWindows = first.writtenWindows().orElse(null);
        engine.countAdmitted(messages.size());
        if (messages.isEmpty()) {
            inFlight.settled();
        } else {
            source.first().accept(new KeyedBatch(inFlight, inFlight.key, messages, false, inFlight, null));
        }
    }

    private @Nullable Object orderingKey(SourceRecord<P> first, boolean keyed) {
        if (source.ordering() == Ordering.NONE || (source.ordering() == Ordering.KEY && !keyed)) {
            return null;
        }
        // An input batch mixes keys, so only its partition's order keeps all of theirs.
        boolean byKey =
                source.ordering() == Ordering.KEY && source.policy().batching().isNone();
        return byKey ? new SourceKey(this, requireNonNull(first.key())) : this;
    }

    /** Flushes when waiting for a fuller batch would be waiting for ourselves. */
    private void flushIfBlocked() {
        if (phase == Phase.CLOSED) {
            return;
        }
        boolean ending = phase != Phase.READING && backlog.isEmpty();
        if (unacknowledged == 0) {
            if (ending) {
                close();
            }
        } else if (phase == Phase.HURRYING || (isEmptying() && backlog.isEmpty() && processing == 0)) {
            scheduler.flush(FlushTrigger.DRAIN);
            engine.announceIfInputsEnded(phase == Phase.HURRYING && !dropsReadAhead);
        } else if ((processing == 0 || failures.holdsAny()) && writing == 0) {
            if (sourceIsBlocked || !hasWindow() || processing >= window.processing()) {
                scheduler.flush(FlushTrigger.BLOCKED);
            } else if (!load.hasBytes()) {
                scheduler.flush(FlushTrigger.BUDGET);
            }
        }
    }

    private void advanceTo(Phase later) {
        if (later.compareTo(phase) > 0) {
            phase = later;
        }
        admit.request();
    }

    private void cancel() {
        advanceTo(Phase.CANCELLED);
        List<SourceRecord<P>> waiting = new ArrayList<>(backlog.removeOpen());
        waiting.addAll(backlog.removeUnseen());
        givenUp += waiting.size();
        drop(waiting);
        scheduler.purgeCancelled();
    }

    private void expire() {
        if (unacknowledged > 0) {
            source.scope()
                    .log()
                    .warn(
                            "{} reached its deadline with work still running. It is cancelled, and what was being"
                                    + " written may be written again.",
                            name);
        }
        givenUp += unacknowledged;
        close();
        scheduler.interruptCancelled();
    }

    /** The records stay pending for ever, so no checkpoint passes them. */
    private void drop(List<SourceRecord<P>> records) {
        for (SourceRecord<P> record : records) {
            tracker.track(record.position());
            freedBytes += PartitionLoad.weigh(record);
            if (listener != null && phase == Phase.CLOSED) {
                listener.settled(record.position(), stopped());
            }
        }
    }

    private void close() {
        phase = Phase.CLOSED;
        deadlines.forEach(Timers.Timer::cancel);
        followed.forEach(inFlight -> conclude(inFlight, false));
        Checkpoint<P> last = checkpoint();
        if (givenUp > 0) {
            String fate = source.policy().isCheckpointed() ? "will be read again" : "were not acknowledged";
            source.scope().log().warn("{} did not drain in time: {} records {}", name, givenUp, fate);
        }
        if (listener != null) {
            last.pending().forEach(position -> listener.settled(position, stopped()));
        }
        engine.closed(this, givenUp);
        closed.complete(last);
    }

    private static Exception stopped() {
        return new IOException("the pipeline stopped before the message was written");
    }
}
