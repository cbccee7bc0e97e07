package dev.weir.log.compaction;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.KeyedRecords;
import dev.weir.log.partition.CompactionStep;
import dev.weir.log.segment.SegmentStore;
import dev.weir.log.segment.SegmentWriter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One sweep over a partition, oldest segment first. Each step writes at most one segment, so a pass needs no more
 * spare disk than that, and whatever steps were applied stand if the rest never are.
 */
public final class CompactionPass {
    private final CompactionPlan plan;
    private final SegmentStore store;
    private final int maxKeyBytes;
    private final BooleanSupplier cancelled;
    private final Deque<CompactionInput> remaining;
    private final KeyedRecords records = new KeyedRecords();
    private @Nullable CompactionFilter filter;

    CompactionPass(CompactionPlan plan, SegmentStore store, int maxKeyBytes, BooleanSupplier cancelled) {
        this.plan = plan;
        this.store = store;
        this.maxKeyBytes = maxKeyBytes;
        this.cancelled = cancelled;
        remaining = new ArrayDeque<>(plan.sources());
    }

    public boolean isFinished() {
        return remaining.isEmpty();
    }

    /** Goes on until one segment has been written and synced, or to the end. Blocks. A failure leaves no file. */
    public CompactionStep step(int generation) throws IOException {
        CompactionFilter filter = filter();
        long reached;
        ByteBuffer replacement = null;
        do {
            CompactionInput first = remaining.remove();
            reached = first.endOffset();
            if (nextJoins(first, first, first.sizeInBytes()) || losesRecords(first, filter)) {
                try (SegmentWriter out = store.rewrite(plan.stay(), first.baseOffset(), generation)) {
                    CompactionInput last = first;
                    copy(first, filter, out);
                    while (nextJoins(first, last, out.sizeInBytes())) {
                        last = remaining.remove();
                        copy(last, filter, out);
                    }
                    reached = last.endOffset();
                    replacement = out.finish(last.lastAppendMillis());
                }
            }
        } while (replacement == null && !remaining.isEmpty());
        return new CompactionStep(filter.scope(), reached, filter.takeKeptExpiring(), replacement);
    }

    private CompactionFilter filter() throws IOException {
        if (filter == null) {
            filter = new CompactionFilter(plan, records, maxKeyBytes, cancelled);
            long keysTo = filter.scope().keysTo();
            remaining.removeIf(source -> source.baseOffset() >= keysTo);
        }
        return filter;
    }

    private boolean nextJoins(CompactionInput first, CompactionInput last, long outputBytes) {
        CompactionInput next = remaining.peek();
        // On a full disk, each source must give its space back before the next is copied.
        return next != null
                && plan.mayMerge(first, last, outputBytes, next)
                && store.hasRoomFor(outputBytes + next.sizeInBytes());
    }

    private boolean losesRecords(CompactionInput source, CompactionFilter filter) throws IOException {
        return !source.view()
                .scan(
                        source.baseOffset(),
                        cancelled,
                        (batch, appendMillis) -> filter.survivorsOf(batch).cardinality() == batch.recordCount());
    }

    private void copy(CompactionInput source, CompactionFilter filter, SegmentWriter out) throws IOException {
        source.view().scan(source.baseOffset(), cancelled, (batch, appendMillis) -> {
            BitSet survivors = filter.survivorsOf(batch);
            if (survivors.isEmpty()) {
                out.skip(batch, appendMillis);
            } else {
                BatchHeader kept =
                        survivors.cardinality() == batch.recordCount() ? batch : KeyedRecords.retain(batch, survivors);
                out.add(kept, appendMillis);
            }
            return true;
        });
    }
}
