package dev.weir.log.partition;

import dev.weir.log.segment.SegmentRead;
import dev.weir.log.transaction.AbortedIndex;

/** What a fetch needs of a partition. Call it on the loop of the partition's lane. */
public interface ReadablePartition {
    long startOffset();

    long lastStableOffset();

    long endOffset();

    AbortedIndex aborted();

    VisibleOffsetMonitor monitor();

    int fileVersion();

    SegmentRead read(long offset, long limitOffset);

    int epochAt(long offset, int currentEpoch);

    EpochEnd endOfEpoch(int epoch, int currentEpoch);
}
