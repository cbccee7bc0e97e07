package dev.weir.pipeline.engine;

import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Claim;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import org.jspecify.annotations.Nullable;

/** Consecutive source records that travel as one parcel, and are acknowledged when all that it became has settled. */
final class Ticket<P> implements Claim, Receipt {
    private final SourcePartition<P> partition;
    final CheckpointTracker.Pending<P> first;
    final int records;
    final long bytes;
    final long admittedAtNanos;
    boolean forfeited;

    /** Why the records were given up, if their input does not replay them. */
    @Nullable
    Exception nack;

    Ticket(SourcePartition<P> partition, CheckpointTracker.Pending<P> first, int records, long bytes, long nowNanos) {
        this.partition = partition;
        this.first = first;
        this.records = records;
        this.bytes = bytes;
        this.admittedAtNanos = nowNanos;
    }

    @Override
    public boolean isCancelled() {
        return partition.isCancelled();
    }

    @Override
    public void forfeit() {
        forfeited = true;
    }

    @Override
    public boolean isReplayed() {
        return partition.source.policy().replaysNacks();
    }

    @Override
    public void processing(int change) {
        partition.countProcessing(change);
    }

    @Override
    public void writing(int change) {
        partition.countWriting(change);
    }

    @Override
    public void settled() {
        partition.settle(this);
    }

    @Override
    public void refused(Refusal refusal) {
        if (isReplayed()) {
            partition.flow.retryLater(this, refusal, Backoff.STANDARD);
        } else {
            nack = refusal.cause();
            refusal.abandon();
        }
    }
}
