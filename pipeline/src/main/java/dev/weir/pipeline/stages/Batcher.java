package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Holder;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.Trigger;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ordered batcher. It fills each batch from keys that have nothing in flight, oldest message first, so several
 * batches can be out at once and no key is in two of them. Subclasses deliver the batches.
 */
abstract class Batcher implements Stage, Holder {
    final Flow flow;
    final Site site;
    final KeyedQueues<Entry> queues = new KeyedQueues<>();
    final Flow.Chore dispatch;

    private final BatchPolicy policy;
    private final boolean manyOfAKey;
    private final boolean waits;
    private final int fullCount;
    private final long fullBytes;
    private final PeriodTimer period;
    private final @Nullable Check check;
    private final List<Message> sinceLastBatch = new ArrayList<>();
    /** Entries that arrived before this number go out without waiting for a full batch. */
    private long overdueBefore;

    private Trigger overdueBecause = Trigger.PERIOD;
    private boolean explainedBudget;

    Batcher(Flow flow, Site site, BatchPolicy policy, OutputPolicy.Order order) {
        this.flow = flow;
        this.site = site;
        this.policy = policy;
        this.manyOfAKey = order == OutputPolicy.Order.KEPT;
        this.waits =
                !policy.isNone() && policy.period().filter(Duration::isZero).isEmpty();
        this.fullCount = policy.count() == 0 ? Integer.MAX_VALUE : policy.count();
        this.fullBytes = policy.byteSize() == 0 ? Long.MAX_VALUE : policy.byteSize();
        this.dispatch = flow.chore(this::dispatch);
        this.period = new PeriodTimer(flow.timers(), policy, () -> flush(Trigger.PERIOD));
        this.check = policy.check()
                .map(query -> new Check(query, new Complaints(site, flow.timers())))
                .orElse(null);
        flow.register(this);
    }

    abstract boolean canSend();

    /** Must later pass each entry to {@link #settle} or {@link #putBack}, or park it. */
    abstract void send(List<Entry> batch);

    @Override
    public final void accept(Parcel parcel) {
        if (parcel.claim().isCancelled()) {
            parcel.claim().forfeit();
            parcel.receipt().settled();
            return;
        }
        int count = parcel.messages().size();
        Entry.Siblings siblings = count == 1 ? null : new Entry.Siblings(count);
        KeyedQueues.Lane<Entry> lane = queues.laneFor(parcel.key());
        for (int i = 0; i < count; i++) {
            Entry entry = new Entry(parcel, i, siblings);
            entry.bytes = entry.message().bytes().length;
            queues.add(lane, entry);
            if (check != null) {
                sinceLastBatch.add(entry.message());
                entry.endsBatch = check.passes(sinceLastBatch, sinceLastBatch.size() - 1);
                if (entry.endsBatch) {
                    sinceLastBatch.clear();
                    flush(Trigger.CHECK);
                }
            }
        }
        if (parcel.urgent()) {
            flush(Trigger.BLOCKED);
        }
        dispatch.request();
    }

    @Override
    public final void flush(Trigger why) {
        markOverdue(queues.arrivals(), why);
    }

    @Override
    public void purge() {
        for (Entry entry : queues.removeCancelled()) {
            entry.parcel.claim().forfeit();
            entry.settle();
        }
        dispatch.request();
    }

    @Override
    public Optional<String> waitingFor() {
        if (queues.readyCount() == 0 || !canSend()) {
            return Optional.empty();
        }
        String advice = policy.period().isPresent() ? "" : "; without batching.period it waits for more records";
        return Optional.of("the batch of %s to fill (it has %d)%s".formatted(site.path(), queues.readyCount(), advice));
    }

    final void settle(Entry entry) {
        queues.remove(entry);
        entry.settle();
    }

    /** The entry has waited for a batch once, and does not wait again. */
    final void putBack(Entry entry) {
        if (entry.parcel.claim().isCancelled()) {
            entry.parcel.claim().forfeit();
            settle(entry);
        } else {
            queues.putBack(entry);
            markOverdue(entry.arrival + 1, Trigger.RETRY);
        }
        dispatch.request();
    }

    static List<Message> messagesOf(List<Entry> batch) {
        List<Message> messages = new ArrayList<>(batch.size());
        for (Entry entry : batch) {
            messages.add(entry.message());
        }
        return Collections.unmodifiableList(messages);
    }

    static void countWriting(List<Entry> batch, int change) {
        for (Entry entry : batch) {
            entry.parcel.claim().writing(change);
        }
    }

    private void markOverdue(long before, Trigger why) {
        if (before > overdueBefore) {
            overdueBefore = before;
            overdueBecause = why;
            dispatch.request();
        }
    }

    private void dispatch() {
        for (Entry oldest = queues.peek(); oldest != null && canSend() && isDue(oldest); oldest = queues.peek()) {
            List<Entry> batch = policy.isNone() ? cutParcel(oldest) : cut(oldest);
            queues.endCut();
            countWriting(batch, 1);
            send(batch);
        }
        if (queues.size() > 0 && overdueBefore < queues.arrivals()) {
            period.arm();
        }
    }

    private boolean isDue(Entry oldest) {
        return !waits
                || oldest.arrival < overdueBefore
                || queues.readyCount() >= fullCount
                || queues.readyBytes() >= fullBytes;
    }

    /** Without a policy, a batch is what is left of one parcel. */
    private List<Entry> cutParcel(Entry oldest) {
        List<Entry> batch = new ArrayList<>(1);
        batch.add(queues.take(manyOfAKey));
        for (Entry next = queues.peekContinuing();
                next != null && next.index > 0 && next.arrival - next.index == oldest.arrival - oldest.index;
                next = queues.peekContinuing()) {
            batch.add(queues.takeContinuing());
        }
        return batch;
    }

    private List<Entry> cut(Entry oldest) {
        Cohort cohort = oldest.cohort;
        List<Entry> batch = new ArrayList<>(Math.min(fullCount, queues.readyCount()));
        long bytes = 0;
        Trigger trigger = null;
        for (Entry next = oldest; next != null && trigger == null; next = queues.peek()) {
            if (next.cohort != cohort) {
                if (cohort != null && next.arrival > cohort.lastArrival) {
                    break;
                }
                queues.passOver();
                continue;
            }
            batch.add(queues.take(manyOfAKey));
            bytes += next.bytes;
            if (batch.size() == fullCount) {
                trigger = Trigger.COUNT;
            } else if (bytes >= fullBytes) {
                trigger = Trigger.SIZE;
            } else if (next.endsBatch) {
                trigger = Trigger.CHECK;
            }
        }
        if (waits && oldest.failures == 0) {
            noteBatch(trigger == null ? overdueBecause : trigger, batch.size());
        }
        return batch;
    }

    private void noteBatch(Trigger trigger, int count) {
        period.restart();
        if (trigger != Trigger.CHECK) {
            sinceLastBatch.clear();
        }
        site.countBatch(trigger);
        if (trigger == Trigger.BUDGET && !explainedBudget) {
            explainedBudget = true;
            site.log()
                    .warn(
                            "A batch was flushed early, at {} messages, because the pipeline's budget of {} bytes was"
                                    + " full. For full batches raise pipeline.max_bytes. Further early flushes are only"
                                    + " counted, in batch_created with mechanism=budget.",
                            count,
                            flow.budget().limit());
        }
    }
}
