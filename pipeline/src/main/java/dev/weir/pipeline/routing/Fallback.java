package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Join;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.SharedVerdict;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.Timers;
import dev.weir.pipeline.flow.Trigger;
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
public final class Fallback implements Stage {
    /** Other partitions may keep a pipeline busy for ever, and so hide that some batches wait for each other. */
    private static final long LONGEST_BLOCK_NANOS = TimeUnit.SECONDS.toNanos(10);

    private record Waiting(int index, Handover handover, Parcel parcel) {}

    private final Flow flow;
    private final Site site;
    private final Stage primary;
    private final Stage secondary;
    private final Turnstile turnstile = new Turnstile();
    /** Parcels with a waiting message that holds others up at the primary, the longest waiting first. */
    private final Set<AtPrimary> blocking = new LinkedHashSet<>();

    private final Set<Handover> retried = new LinkedHashSet<>();
    private final Flow.Chore unblock;
    private Timers.@Nullable Timer nextLook;
    private int looks;

    public Fallback(Flow flow, Site site, Stage primary, Stage secondary) {
        this.flow = flow;
        this.site = site;
        this.primary = primary;
        this.secondary = secondary;
        this.unblock = flow.review(this::unblock);
    }

    @Override
    public void accept(Parcel parcel) {
        AtPrimary receipt = new AtPrimary(parcel);
        receipt.place.whenFirst(receipt::takeTurn);
        primary.accept(parcel.with(receipt, receipt::decide));
    }

    private void watch() {
        if (blocking.isEmpty() && retried.isEmpty()) {
            looks = 0;
        } else if (nextLook == null) {
            nextLook = flow.timers().after(Backoff.STANDARD.nanosAfter(++looks), unblock::request);
        }
    }

    private void watchRetry(Handover handover) {
        retried.add(handover);
        watch();
    }

    /**
     * What is waited for may itself be waiting for a batch to fill. If nothing waits for anything, two outputs have
     * batched the same keys in opposite orders and each holds what the other needs, so they let go of it.
     */
    private void unblock() {
        nextLook = null;
        retried.removeIf(handover -> !handover.awaitsPrimary());
        if (blocking.isEmpty() && retried.isEmpty()) {
            looks = 0;
            return;
        }
        if (!flow.waitingFor().isEmpty()) {
            long nowNanos = flow.timers().nowNanos();
            blocking.stream()
                    .filter(parcel -> nowNanos - parcel.blockingSinceNanos > LONGEST_BLOCK_NANOS)
                    .toList()
                    .forEach(AtPrimary::leavePrimary);
            flow.flush(Trigger.BLOCKED);
        } else {
            List.copyOf(retried).forEach(Handover::retrySecondary);
            List.copyOf(blocking).forEach(AtPrimary::leavePrimary);
        }
        watch();
    }

    /** Runs of consecutive messages, which nothing else in their parcel can have to come between. */
    private static List<BitSet> runsOf(BitSet indices) {
        List<BitSet> runs = new ArrayList<>(1);
        for (int from = indices.nextSetBit(0); from >= 0; from = indices.nextSetBit(indices.nextClearBit(from))) {
            BitSet run = new BitSet();
            run.set(from, indices.nextClearBit(from));
            runs.add(run);
        }
        return runs;
    }

    private final class AtPrimary implements Receipt {
        private final Join join;
        private final Turnstile.Place place;
        /** Neither settled nor refused. */
        private final BitSet undecided;

        private final List<Handover> handovers = new ArrayList<>(0);
        private final Queue<Waiting> waiting = new PriorityQueue<>(1, Comparator.comparingInt(Waiting::index));
        private boolean hasTurn;
        private boolean sending;
        private long blockingSinceNanos;

        AtPrimary(Parcel parcel) {
            this.join = new Join(parcel);
            this.place = turnstile.join(parcel.key());
            this.undecided = parcel.allIndices();
        }

        @Override
        public void settled() {
            undecided.clear();
            send();
            join.release();
        }

        @Override
        public void refused(Refusal refusal) {
            List<BitSet> runs = runsOf(refusal.indices());
            Refusal.Verdict verdict =
                    runs.size() == 1 ? refusal.verdict() : new SharedVerdict(refusal.verdict(), runs.size(), () -> {});
            runs.forEach(run -> handOver(refusal.about(run).decidedBy(verdict)));
            send();
            if (refusal.holds() == Refusal.Holds.EARLIER_TOO) {
                leavePrimary();
            }
            watch();
        }

        private void handOver(Refusal refusal) {
            for (Handover earlier : handovers) {
                if (earlier.covers(refusal)) {
                    earlier.primaryRefused(refusal);
                    return;
                }
            }
            Handover handover = new Handover(refusal, join.part(refusal.indices()), Fallback.this::watchRetry);
            handovers.add(handover);
            waiting.add(new Waiting(
                    refusal.indices().nextSetBit(0), handover, handover.parcel(site.describe(refusal.cause()))));
            undecided.andNot(refusal.indices());
            refusal.indices().stream().forEach(join::release);
            if (refusal.holds() != Refusal.Holds.NOTHING && blocking.add(this)) {
                blockingSinceNanos = flow.timers().nowNanos();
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
            List.copyOf(waiting).forEach(next -> next.handover().leavePrimary());
        }

        private void send() {
            // The secondary may settle at once, which leads back here.
            if (!hasTurn || sending) {
                return;
            }
            sending = true;
            while (nextMayGo()) {
                secondary.accept(waiting.remove().parcel());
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
