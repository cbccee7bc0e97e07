package dev.weir.pipeline.stages;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.flow.BufferingStage;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The ordered batcher. It fills each batch from keys that have nothing in flight, oldest message first, so several
 * batches can be out at once and no key is in two of them. Subclasses deliver the batches.
 */
abstract class Batcher implements Stage, BufferingStage {
    final StageScheduler scheduler;
    final ComponentScope scope;
    final KeyedQueues<BatcherEntry> queues = new KeyedQueues<>();
    final StageScheduler.Task dispatch;

    private final BatchPolicy policy;
    private final boolean manyOfAKey;
    private final boolean waits;
    private final int fullCount;
    private final long fullBytes;
    private final PeriodTimer period;
    private final @Nullable BatchCheck check;
    private final List<Message> sinceLastBatch = new ArrayList<>();
    /** Entries that arrived before this number go out without waiting for a full batch. */
    private long overdueBefore;

    private FlushTrigger overdueBecause = FlushTrigger.PERIOD;
    private boolean explainedBudget;

    Batcher(StageScheduler scheduler, ComponentScope scope, BatchPolicy policy, OutputPolicy.Order order) {
        this.scheduler = scheduler;
        this.scope = scope;
        this.policy = policy;
        this.manyOfAKey = order == OutputPolicy.Order.KEPT;
        this.waits = policy.waits();
        this.fullCount = policy.count() == 0 ? Integer.MAX_VALUE : policy.count();
        this.fullBytes = policy.byteSize() == 0 ? Long.MAX_VALUE : policy.byteSize();
        this.dispatch = scheduler.task(this::dispatch);
        this.period = new PeriodTimer(scheduler.timers(), policy, () -> flush(FlushTrigger.PERIOD));
        this.check = policy.check()
                .map(query -> new BatchCheck(query, new ThrottledLog(scope, scheduler.timers())))
                .orElse(null);
        scheduler.register(this);
    }

    abstract boolean canSend();

    /** Must later pass each entry to {@link #settle} or {@link #putBack}, or park it. */
    abstract void send(List<List<BatcherEntry>> batches);

    /** How many batches the next {@link #send} may have. It must deliver those of one key in order, one at a time. */
    int batchesPerSend() {
        return 1;
    }

    @Override
    public final void accept(KeyedBatch keyed) {
        if (keyed.sources().isCancelled()) {
            keyed.sources().forfeit();
            keyed.acks().settled();
            return;
        }
        int count = keyed.messages().size();
        BatcherEntry.Siblings siblings = count == 1 ? null : new BatcherEntry.Siblings(count);
        KeyedQueues.KeyQueue<BatcherEntry> queue = queues.laneFor(keyed.key());
        for (int i = 0; i < count; i++) {
            BatcherEntry entry = new BatcherEntry(keyed, i, siblings);
            entry.bytes = entry.message().bytes().length;
            queues.add(queue, entry);
            if (check != null) {
                sinceLastBatch.add(entry.message());
                entry.endsBatch = check.passes(sinceLastBatch, sinceLastBatch.size() - 1);
                if (entry.endsBatch) {
                    sinceLastBatch.clear();
                    flush(FlushTrigger.CHECK);
                }
            }
        }
        if (keyed.urgent()) {
            flush(FlushTrigger.BLOCKED);
        }
        dispatch.request();
    }

    @Override
    public final void flush(FlushTrigger why) {
        markOverdue(queues.arrivals(), why);
    }

    @Override
    public void purge() {
        for (BatcherEntry entry : queues.removeCancelled()) {
            entry.keyed.sources().forfeit();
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
        return Optional.of(
                "the batch of %s to fill (it has %d)%s".formatted(scope.path(), queues.readyCount(), advice));
    }

    final void settle(BatcherEntry entry) {
        queues.remove(entry);
        entry.settle();
    }

    /** The entry has waited for a batch once, and does not wait again. */
    final void putBack(BatcherEntry entry) {
        if (entry.keyed.sources().isCancelled()) {
            entry.keyed.sources().forfeit();
            settle(entry);
        } else {
            queues.putBack(entry);
            markOverdue(entry.arrival + 1, FlushTrigger.RETRY);
        }
        dispatch.request();
    }

    static List<Message> messagesOf(List<BatcherEntry> batch) {
        List<Message> messages = new ArrayList<>(batch.size());
        for (BatcherEntry entry : batch) {
            messages.add(entry.message());
        }
        return Collections.unmodifiableList(messages);
    }

    static void countWriting(List<BatcherEntry> batch, int change) {
        for (BatcherEntry entry : batch) {
            entry.keyed.sources().writing(change);
        }
    }

    private void markOverdue(long before, FlushTrigger why) {
        if (before > overdueBefore) {
            overdueBefore = before;
            overdueBecause = why;
            dispatch.request();
        }
    }

    private void dispatch() {
        for (BatcherEntry oldest = queues.peek();
                oldest != null && canSend() && isDue(oldest);
                oldest = queues.peek()) {
            List<List<BatcherEntry>> batches = policy.isNone() ? cutAsArrived(batchesPerSend()) : List.of(cut(oldest));
            queues.endCut();
            batches.forEach(batch -> countWriting(batch, 1));
            send(batches);
        }
        if (queues.size() > 0 && overdueBefore < queues.arrivals()) {
            period.arm();
        }
    }

    private boolean isDue(BatcherEntry oldest) {
        return !waits
                || oldest.arrival < overdueBefore
                || queues.readyCount() >= fullCount
                || queues.readyBytes() >= fullBytes;
    }

    /** Without a policy, batches stay as they arrived, less what is written. */
    private List<List<BatcherEntry>> cutAsArrived(int mostBatches) {
        List<List<BatcherEntry>> batches = new ArrayList<>();
        for (BatcherEntry next = queues.peek(); next != null && batches.size() < mostBatches; next = queues.peek()) {
            batches.add(takeWithSiblings(next));
        }
        return batches;
    }

    private List<BatcherEntry> takeWithSiblings(BatcherEntry oldest) {
        List<BatcherEntry> batch = new ArrayList<>(1);
        batch.add(queues.take(manyOfAKey));
        for (BatcherEntry next = queues.peekContinuing();
                next != null && next.index > 0 && next.arrival - next.index == oldest.arrival - oldest.index;
                next = queues.peekContinuing()) {
            batch.add(queues.takeContinuing());
        }
        return batch;
    }

    private List<BatcherEntry> cut(BatcherEntry oldest) {
        RetryGroup retryGroup = oldest.retryGroup;
        List<BatcherEntry> batch = new ArrayList<>(Math.min(fullCount, queues.readyCount()));
        long bytes = 0;
        FlushTrigger trigger = null;
        for (BatcherEntry next = oldest; next != null && trigger == null; next = queues.peek()) {
            if (next.retryGroup != retryGroup) {
                if (retryGroup != null && next.arrival > retryGroup.lastArrival) {
                    break;
                }
                queues.passOver();
                continue;
            }
            batch.add(queues.take(manyOfAKey));
            bytes += next.bytes;
            if (policy.keepsBatchesWhole()
                    && next.index + 1 < next.keyed.messages().size()) {
                continue;
            }
            if (batch.size() >= fullCount) {
                trigger = FlushTrigger.COUNT;
            } else if (bytes >= fullBytes) {
                trigger = FlushTrigger.SIZE;
            } else if (next.endsBatch) {
                trigger = FlushTrigger.CHECK;
            }
        }
        if (waits && oldest.failures == 0) {
            noteBatch(trigger == null ? overdueBecause : trigger, batch.size());
        }
        return batch;
    }

    private void noteBatch(FlushTrigger trigger, int count) {
        period.restart();
        if (trigger != FlushTrigger.CHECK) {
            sinceLastBatch.clear();
        }
        scope.countBatch(trigger);
        if (trigger == FlushTrigger.BUDGET && !explainedBudget) {
            explainedBudget = true;
            scope.log()
                    .warn(
                            "A batch was flushed early, at {} messages, because the pipeline's budget of {} bytes was"
                                    + " full. For full batches raise pipeline.max_bytes. Further early flushes are only"
                                    + " counted, in batch_created with mechanism=budget.",
                            count,
                            scheduler.budget().limit());
        }
    }
}
