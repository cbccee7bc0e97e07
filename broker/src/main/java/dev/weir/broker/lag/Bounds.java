package dev.weir.broker.lag;

import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.partition.Partition;
import dev.weir.log.segment.Segment;

/** One partition at one moment. While it stays equal, so does everything that a search of the partition finds. */
record Bounds(long start, long stable, long end, long bytes, int generation, boolean hasGaps, TopicPolicy policy) {
    /** Runs on the partition's loop. */
    static Bounds of(Partition partition, TopicPolicy policy) {
        long bytes = 0;
        long records = 0;
        long offsets = 0;
        for (Segment segment : partition.segments()) {
            bytes += segment.sizeInBytes();
            records += segment.records();
            offsets += segment.endOffset() - segment.baseOffset();
        }
        return new Bounds(
                partition.startOffset(),
                partition.lastStableOffset(),
                partition.endOffset(),
                bytes,
                partition.compaction().generation(),
                records < offsets,
                policy);
    }
}
