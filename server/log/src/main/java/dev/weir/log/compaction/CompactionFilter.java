package dev.weir.log.compaction;

import dev.weir.log.batch.BatchHeader;
import dev.weir.log.batch.KeyDigest;
import dev.weir.log.batch.KeyedRecords;
import dev.weir.log.partition.CompactionScope;
import dev.weir.log.transaction.AbortedIndex;
import java.io.IOException;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Says which records survive. The answer follows from the scope and the log alone. Blocks. */
final class CompactionFilter {
    private final AbortedIndex aborted;
    private final KeyedRecords records;
    private final LatestOffsets latest;
    private CompactionScope scope;
    private boolean keptExpiring;

    /** Reads the keys of the plan's dirty range, and ends the scope where the memory for them runs out. */
    CompactionFilter(CompactionPlan plan, KeyedRecords records, int maxKeyBytes, BooleanSupplier cancelled)
            throws IOException {
        this.records = records;
        aborted = plan.aborted();
        scope = plan.scope();
        long dirtyRecords = plan.sources().stream()
                .filter(source -> source.endOffset() > scope.keysFrom())
                .mapToLong(CompactionInput::records)
                .sum();
        latest = new LatestOffsets(Math.min(dirtyRecords, scope.keysTo() - scope.keysFrom()), maxKeyBytes);
        for (CompactionInput source : plan.sources()) {
            if (source.endOffset() > scope.keysFrom()
                    && Math.max(source.baseOffset(), scope.keysFrom()) < scope.keysTo()) {
                source.view().scan(scope.keysFrom(), cancelled, (batch, appendMillis) -> learn(batch));
            }
        }
    }

    /** Returns false once the table is full. */
    private boolean learn(BatchHeader batch) throws IOException {
        if (!aborted.hides(batch)) {
            records.forEach(batch, (index, offset, key, isTombstone) -> {
                if (key != null && scope.hasKeyOf(offset) && !latest.put(key, offset)) {
                    scope = scope.withKeysTo(offset);
                }
            });
        }
        return batch.lastOffset() < scope.keysTo();
    }

    CompactionScope scope() {
        return scope;
    }

    /** The places in the batch of the records that stay. */
    BitSet survivorsOf(BatchHeader batch) throws IOException {
        BitSet survivors = new BitSet();
        if (batch.baseOffset() >= scope.keysTo()) {
            survivors.set(0, batch.recordCount());
        } else if (batch.isControl()) {
            // The horizon trails the first pass over a marker, which took whatever it aborted.
            survivors.set(0, batch.baseOffset() >= scope.startOffset() && keepsExpiring(batch.baseOffset()));
        } else if (!aborted.hides(batch)) {
            records.forEach(
                    batch, (index, offset, key, isTombstone) -> survivors.set(index, keeps(offset, key, isTombstone)));
        }
        return survivors;
    }

    private boolean keeps(long offset, @Nullable KeyDigest key, boolean isTombstone) {
        if (offset >= scope.keysTo()) {
            return true;
        }
        return offset >= scope.startOffset()
                && key != null
                && latest.get(key) <= offset
                && (!isTombstone || keepsExpiring(offset));
    }

    private boolean keepsExpiring(long offset) {
        keptExpiring |= scope.hasKeyOf(offset);
        return offset >= scope.horizon();
    }

    /** Whether a tombstone or marker has survived its first pass since the last call. */
    boolean takeKeptExpiring() {
        boolean kept = keptExpiring;
        keptExpiring = false;
        return kept;
    }
}
