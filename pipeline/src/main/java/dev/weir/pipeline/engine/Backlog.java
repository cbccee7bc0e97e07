package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.SourceRecord;
import dev.weir.pipeline.flow.Complaints;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Site;
import dev.weir.pipeline.flow.Trigger;
import dev.weir.pipeline.stages.Check;
import dev.weir.pipeline.stages.PeriodTimer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The records of a partition that are not yet admitted, and the input's batch policy, which groups them. */
final class Backlog<P> {
    private final Site site;
    private final BatchPolicy policy;
    private final boolean waits;
    private final PeriodTimer period;
    private final @Nullable Check check;
    private final ArrayDeque<SourceRecord<P>> unseen = new ArrayDeque<>();
    private final List<SourceRecord<P>> open = new ArrayList<>();
    private final List<Message> openMessages = new ArrayList<>();
    private long openBytes;
    private boolean periodIsUp;
    private int consumed;

    Backlog(Flow flow, Source source, Runnable whenDue) {
        this.site = source.site();
        this.policy = source.policy().batching();
        this.waits = policy.period().filter(Duration::isZero).isEmpty();
        this.period = new PeriodTimer(flow.timers(), policy, () -> {
            periodIsUp = true;
            whenDue.run();
        });
        this.check = policy.check()
                .map(query -> new Check(query, new Complaints(site, flow.timers())))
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
    List<SourceRecord<P>> next(@Nullable Trigger forced) {
        for (SourceRecord<P> record = unseen.poll(); record != null; record = unseen.poll()) {
            consumed++;
            if (policy.isNone()) {
                return List.of(record);
            }
            Trigger full = gather(record);
            if (full != null) {
                return cut(full);
            }
        }
        if (open.isEmpty()) {
            return List.of();
        }
        if (periodIsUp || !waits) {
            return cut(Trigger.PERIOD);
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

    private @Nullable Trigger gather(SourceRecord<P> record) {
        open.add(record);
        boolean checked = false;
        for (Message message : record.messages()) {
            openMessages.add(message);
            openBytes += message.bytes().length;
            checked |= check != null && check.passes(openMessages, openMessages.size() - 1);
        }
        if (policy.count() > 0 && openMessages.size() >= policy.count()) {
            return Trigger.COUNT;
        }
        if (policy.byteSize() > 0 && openBytes >= policy.byteSize()) {
            return Trigger.SIZE;
        }
        return checked ? Trigger.CHECK : null;
    }

    private List<SourceRecord<P>> cut(Trigger trigger) {
        if (waits) {
            site.countBatch(trigger);
        }
        return removeOpen();
    }
}
