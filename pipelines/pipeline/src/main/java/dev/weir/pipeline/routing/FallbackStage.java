package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.SharedVerdict;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.Timers;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Passes what one stage refuses to another. A longer list of outputs is a fallback whose secondary is a fallback.
 *
 * <p>The primary may be several outputs, which refuse in any order. So a refused message waits until every earlier one
 * of its key has been written or has failed over.
 */
public final class FallbackStage implements Stage {
    /** Other partitions may keep a pipeline busy for ever, and so hide that some batches wait for each other. */
    private static final long LONGEST_BLOCK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Waiting(int index, FailoverBatch failover, KeyedBatch keyed, Stage to) {}

    private final StageScheduler scheduler;
    private final ComponentScope scope;
    private final Stage primary;
    private final Stage secondary;
    private final Stage secondaryUnchecked;
    private final KeySequencer sequencer = new KeySequencer();
    /** Batches with a waiting message that holds others up at the primary, the longest waiting first. */
    private final Set<AtPrimary> blocking = new LinkedHashSet<>();

    private final Set<FailoverBatch> retried = new LinkedHashSet<>();
    private final StageScheduler.Task unblock;
    private Timers.@Nullable Timer nextLook;
    private int looks;

    /** {@code secondaryUnchecked} is the way into the secondary for a message that was withheld, whose error nothing has looked at. */
    public FallbackStage(
            StageScheduler scheduler, ComponentScope scope, Stage primary, Stage secondary, Stage secondaryUnchecked) {
        this.secondaryUnchecked = secondaryUnchecked;
        this.scheduler = scheduler;
        this.scope = scope;
        this.primary = primary;
        this.secondary = secondary;
        this.unblock = scheduler.lateTask(this::unblock);
    }

    @Override
    public void accept(KeyedBatch keyed) {
        AtPrimary acks = new AtPrimary(keyed);
        acks.place.whenFirst(acks::takeTurn);
        primary.accept(keyed.with(acks, acks::decide));
    }

    private void watch() {
        if (blocking.isEmpty() && retried.isEmpty()) {
            looks = 0;
        } else if (nextLook == null) {
            nextLook = scheduler.timers().after(Backoff.STANDARD.nanosAfter(++looks), unblock::request);
        }
    }

    private void watchRetry(FailoverBatch failover) {
        retried.add(failover);
        watch();
    }

    /**
     * What is waited for may itself be waiting for a batch to fill. If nothing waits for anything, two outputs have
     * batched the same keys in opposite orders and each holds what the other needs, so they let go of it.
     */
    private void unblock() {
        nextLook = null;
        retried.removeIf(failover -> !failover.awaitsPrimary());
        if (blocking.isEmpty() && retried.isEmpty()) {
            looks = 0;
            return;
        }
        if (!scheduler.waitingFor().isEmpty()) {
            long nowNanos = scheduler.timers().nowNanos();
            blocking.stream()
                    .filter(waiter -> nowNanos - waiter.blockingSinceNanos > LONGEST_BLOCK_NANOS)
                    .toList()
                    .forEach(AtPrimary::leavePrimary);
            scheduler.flush(FlushTrigger.BLOCKED);
        } else {
            List.copyOf(retried).forEach(FailoverBatch::retrySecondary);
            List.copyOf(blocking).forEach(AtPrimary::leavePrimary);
        }
        watch();
    }

    /** Runs of consecutive messages, which nothing else in their batch can have to come between. */
    private static List<BitSet> runsOf(BitSet indices) {
        List<BitSet> runs = new ArrayList<>(1);
        for (int from = indices.nextSetBit(0); from >= 0; from = indices.nextSetBit(indices.nextClearBit(from))) {
            BitSet run = new BitSet();
            run.set(from, indices.nextClearBit(from));
            runs.add(run);
        }
        return runs;
    }

    private final class AtPrimary implements AckHandler {
        private final SplitBatch join;
        private final KeySequencer.Place place;
        /** Neither settled nor refused. */
        private final BitSet undecided;

        private final List<FailoverBatch> failovers = new ArrayList<>(0);
        private final Queue<Waiting> waiting = new PriorityQueue<>(1, Comparator.comparingInt(Waiting::index));
        private boolean hasTurn;
        private boolean sending;
        private long blockingSinceNanos;

        AtPrimary(KeyedBatch keyed) {
            this.join = new SplitBatch(keyed);
            this.place = sequencer.join(
                    keyed.key() == null && keyed.sources().keepsInputOrder() ? FallbackStage.this : keyed.key());
            this.undecided = keyed.allIndices();
        }

        @Override
        public void settled() {
            undecided.clear();
            send();
            join.release();
        }

        @Override
        public void refused(Nack nack) {
            List<BitSet> runs = runsOf(nack.indices());
            Nack.Verdict verdict =
                    runs.size() == 1 ? nack.verdict() : new SharedVerdict(nack.verdict(), runs.size(), () -> {});
            runs.forEach(run -> failOver(nack.about(run).decidedBy(verdict)));
            send();
            if (nack.holds() == Nack.Holds.EARLIER_TOO) {
                leavePrimary();
            }
            watch();
        }

        private void failOver(Nack nack) {
            for (FailoverBatch earlier : failovers) {
                if (earlier.covers(nack)) {
                    earlier.primaryRefused(nack);
                    return;
                }
            }
            FailoverBatch failover = new FailoverBatch(nack, join.part(nack.indices()), FallbackStage.this::watchRetry);
            failovers.add(failover);
            waiting.add(new Waiting(
                    nack.indices().nextSetBit(0),
                    failover,
                    failover.forSecondary(scope.describe(nack.cause())),
                    nack.cause() instanceof FailedMessageException ? secondaryUnchecked : secondary));
            undecided.andNot(nack.indices());
            nack.indices().stream().forEach(join::release);
            if (nack.holds() != Nack.Holds.NOTHING && blocking.add(this)) {
                blockingSinceNanos = scheduler.timers().nowNanos();
            }
        }

        private void decide(int index) {
            undecided.clear(index);
            join.release(index);
            send();
        }

        private void takeTurn() {
            hasTurn = true;
            send();
        }

        private void leavePrimary() {
            blocking.remove(this);
            List.copyOf(waiting).forEach(next -> next.failover().leavePrimary());
        }

        private void send() {
            // The secondary may settle at once, which leads back here.
            if (!hasTurn || sending) {
                return;
            }
            sending = true;
            while (nextMayGo()) {
                Waiting next = waiting.remove();
                next.to().accept(next.keyed());
            }
            sending = false;
            if (waiting.isEmpty()) {
                blocking.remove(this);
                if (undecided.isEmpty()) {
                    place.leave();
                }
            }
        }

        private boolean nextMayGo() {
            return !waiting.isEmpty()
                    && (undecided.isEmpty() || waiting.element().index() < undecided.nextSetBit(0));
        }
    }
}
