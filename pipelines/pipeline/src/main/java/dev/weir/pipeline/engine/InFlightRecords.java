package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.Checkpoint;
import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.ProcessingAttempt;
import dev.weir.pipeline.flow.SourceRecords;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Consecutive source records that travel as one batch, and are acknowledged when all that it became has settled. */
final class InFlightRecords<P> implements SourceRecords, AckHandler {
    private final SourcePartition<P> partition;
    final CheckpointTracker.Pending<P> first;
    final int records;
    final long bytes;
    final long admittedAtNanos;

    /** Counts the partition's records from 1. */
    final long number;

    final @Nullable Object key;

    /** What {@code pipeline.partitioning} has made of the key, once that is known. */
    @Nullable
    Set<Object> computedKeys;

    /** Of processors that want to know what becomes of the records. */
    List<ProcessingAttempt> attempts = List.of();

    boolean forfeited;

    /** They were forfeited on purpose. */
    boolean left;

    /** Whether an output has been given any of it. */
    boolean mayBeWritten;

    /** Set while a message that has failed keeps the records from being acknowledged. */
    @Nullable
    FailedMessageException failure;

    /** Nothing more of it is to be written. */
    boolean givenUp;

    /** Why the records were given up, if their input does not replay them. */
    @Nullable
    Exception discardedFor;

    Checkpoint.@Nullable Windows<?> writtenWindows;
    private int processing;
    private boolean wasRefused;
    private boolean bypassedWindows;

    InFlightRecords(
            SourcePartition<P> partition,
            CheckpointTracker.Pending<P> first,
            int records,
            long bytes,
            long number,
            @Nullable Object key) {
        this.partition = partition;
        this.first = first;
        this.records = records;
        this.bytes = bytes;
        this.number = number;
        this.key = key;
        this.admittedAtNanos = partition.scheduler.timers().nowNanos();
    }

    @Override
    public boolean isCancelled() {
        return partition.isCancelled() || givenUp || partition.failures.holdsBack(this);
    }

    @Override
    public void forfeit() {
        forfeited = true;
        partition.failures.forfeited(this);
    }

    @Override
    public boolean isRevoked() {
        return partition.isRevoked();
    }

    @Override
    public void leave() {
        left = true;
        forfeited = true;
    }

    @Override
    public boolean storesWindows() {
        return partition.source.policy().storesWindows();
    }

    @Override
    public long windowsWrittenBeforeNanos(int layout) {
        return writtenWindows != null && writtenWindows.layout() == layout
                ? Instant.EPOCH.until(writtenWindows.writtenBefore(), ChronoUnit.NANOS)
                : Long.MIN_VALUE;
    }

    @Override
    public void inWindow(int layout, long endNanos, int change) {
        partition.countInWindow(this, layout, endNanos, change);
    }

    @Override
    public void bypassWindows() {
        bypassedWindows = true;
    }

    /** Whether none of their messages is still among the processors, went round the windows, or may be sent through them again. */
    boolean hasArrivedWhole() {
        return processing == 0 && !wasRefused && !bypassedWindows;
    }

    @Override
    public boolean isReplayed() {
        return partition.source.policy().replaysNacks();
    }

    @Override
    public boolean holdsFailures() {
        return partition.source.holdsFailures();
    }

    @Override
    public void held(@Nullable FailedMessageException cause) {
        partition.failures.hold(this, cause);
        partition.recheckBlocked();
    }

    @Override
    public boolean keepsInputOrder() {
        return key == null && partition.source.keepsInputOrder();
    }

    @Override
    public void orderedBy(Object computed) {
        if (computedKeys == null) {
            computedKeys = new HashSet<>(2);
        }
        computedKeys.add(computed);
    }

    @Override
    public void adopt(ProcessingAttempt attempt) {
        if (attempts.isEmpty()) {
            attempts = new ArrayList<>(1);
        }
        attempts.add(attempt);
        partition.follow(this);
    }

    @Override
    public void processing(int change) {
        processing += change;
        partition.countProcessing(change);
    }

    @Override
    public void writing(int change) {
        mayBeWritten = true;
        partition.countWriting(change);
    }

    @Override
    public void settled() {
        partition.settle(this);
    }

    @Override
    public void refused(Nack nack) {
        wasRefused = true;
        if (nack.cause() instanceof FailedMessageException failed
                && (isReplayed() || holdsFailures() || partition.source.policy().isFinite())) {
            if (key == null && !holdsFailures()) {
                // Nothing is in order with it, so the rest of its batch may still be written.
                partition.failures.skip(this, failed);
                nack.abandon();
                return;
            }
            held(failed);
            partition.scheduler.retryLater(this, nack, Backoff.STANDARD);
        } else if (isReplayed()) {
            partition.scheduler.retryLater(this, nack, Backoff.STANDARD);
        } else {
            discardedFor = nack.cause();
            nack.abandon();
        }
    }
}
