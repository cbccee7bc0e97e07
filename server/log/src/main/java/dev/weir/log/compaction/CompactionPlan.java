package dev.weir.log.compaction;

import dev.weir.log.partition.CompactionScope;
import dev.weir.log.segment.Stay;
import dev.weir.log.transaction.AbortedIndex;
import java.util.List;

/**
 * All that a pass needs of its partition. Immutable.
 *
 * @param scope as it would be with memory for every key
 * @param sources consecutive, and wholly below the last stable offset
 */
record CompactionPlan(
        Stay stay,
        CompactionScope scope,
        List<CompactionInput> sources,
        AbortedIndex aborted,
        int maxSegmentBytes,
        long maxMergeMillis) {

    /** Whether a source may join an output that runs from the first to the last and has grown to this size. */
    boolean mayMerge(CompactionInput first, CompactionInput last, long outputBytes, CompactionInput next) {
        return outputBytes + next.sizeInBytes() <= maxSegmentBytes
                && next.endOffset() - first.baseOffset() <= Integer.MAX_VALUE
                // Otherwise the clock was set back between them, and their times would not mean the same.
                && next.firstAppendMillis() >= last.lastAppendMillis()
                && next.lastAppendMillis() - first.firstAppendMillis() <= maxMergeMillis;
    }
}
