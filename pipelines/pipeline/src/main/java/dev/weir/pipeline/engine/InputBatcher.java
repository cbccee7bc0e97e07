package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.flow.ComponentScope;
import dev.weir.pipeline.flow.FlushTrigger;
import dev.weir.pipeline.flow.StageScheduler;
import dev.weir.pipeline.flow.ThrottledLog;
import dev.weir.pipeline.stages.BatchCheck;
import dev.weir.pipeline.stages.PeriodTimer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of a partition that are not yet admitted, and the input's batch policy, which groups them. */
final class InputBatcher<P> {
    private final ComponentScope scope;
    private final BatchPolicy policy;
    private final boolean waits;
    private final PeriodTimer period;
    private final @Nullable BatchCheck check;
    private final ArrayDeque<SourceRecord<P>> unseen = new ArrayDeque<>();
    private final List<SourceRecord<P>> open = new ArrayList<>();
    private final List<Message> openMessages = new ArrayList<>();
    private long openBytes;
    private boolean periodIsUp;
    private int consumed;

    InputBatcher(StageScheduler scheduler, InputSpec source, Runnable whenDue) {
        this.scope = source.scope();
        this.policy = source.policy().batching();
        this.waits = policy.period().filter(Duration::isZero).isEmpty();
        this.period = new PeriodTimer(scheduler.timers(), policy, () -> {
            periodIsUp = true;
            whenDue.run();
        });
        this.check = policy.check()
                .map(query -> new BatchCheck(query, new ThrottledLog(scope, scheduler.timers())))
                .orElse(null);
    }

    void add(List<SourceRecord<P>> records) {
        unseen.addAll(records);
    }

    boolean isEmpty() {
        return unseen.isEmpty() && open.isEmpty();
    }

    int gathered() {
        return open.size();
    }

    /** How many records have left the read-ahead since the last call. Those in the open batch have. */
    int takeConsumed() {
        int count = consumed;
        consumed = 0;
        return count;
    }

    /**
     * The next records to travel together, or none.
     *
     * @param forced why a batch that is not full must go anyway, if it must
     */
    List<SourceRecord<P>> next(@Nullable FlushTrigger forced) {
        for (SourceRecord<P> record = unseen.poll(); record != null; record = unseen.poll()) {
            if (!open.isEmpty() && !open.get(0).writtenWindows().equals(record.writtenWindows())) {
                // A batch stays out of windows as a whole.
                unseen.addFirst(record);
                return removeOpen();
            }
            consumed++;
            if (policy.isNone()) {
                return List.of(record);
            }
            FlushTrigger full = gather(record);
            if (full != null) {
                return cut(full);
            }
        }
        if (open.isEmpty()) {
            return List.of();
        }
        if (periodIsUp || !waits) {
            return cut(FlushTrigger.PERIOD);
        }
        if (forced != null) {
            return cut(forced);
        }
        period.arm();
        return List.of();
    }

    List<P> positions() {
        return Stream.concat(open.stream(), unseen.stream())
                .map(SourceRecord::position)
                .toList();
    }

    /** Removes and returns the records that have not joined a batch. */
    List<SourceRecord<P>> removeUnseen() {
        List<SourceRecord<P>> removed = List.copyOf(unseen);
        consumed += removed.size();
        unseen.clear();
        return removed;
    }

    List<SourceRecord<P>> removeOpen() {
        List<SourceRecord<P>> batch = List.copyOf(open);
        open.clear();
        openMessages.clear();
        openBytes = 0;
        periodIsUp = false;
        period.restart();
        return batch;
    }

    private @Nullable FlushTrigger gather(SourceRecord<P> record) {
        open.add(record);
        boolean checked = false;
        for (Message message : record.messages()) {
            openMessages.add(message);
            openBytes += message.bytes().length;
            checked |= check != null && check.passes(openMessages, openMessages.size() - 1);
        }
        if (policy.count() > 0 && openMessages.size() >= policy.count()) {
            return FlushTrigger.COUNT;
        }
        if (policy.byteSize() > 0 && openBytes >= policy.byteSize()) {
            return FlushTrigger.SIZE;
        }
        return checked ? FlushTrigger.CHECK : null;
    }

    private List<SourceRecord<P>> cut(FlushTrigger trigger) {
        if (waits) {
            scope.countBatch(trigger);
        }
        return removeOpen();
    }
}
