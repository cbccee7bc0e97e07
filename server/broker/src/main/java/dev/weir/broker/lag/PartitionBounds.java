package dev.weir.broker.lag;

import dev.weir.broker.catalog.TopicPolicy;
import dev.weir.log.TopicId;
import dev.weir.log.lane.Lane;
import dev.weir.log.partition.PartitionLog;
import dev.weir.log.segment.Segment;
import dev.weir.log.time.ClockHistory;
import java.util.List;

/** One partition at one moment. While it stays equal, so does everything that a search of the partition finds. */
record PartitionBounds(
        TopicId topic,
        long start,
        long stable,
        long end,
        long bytes,
        int generation,
        boolean hasGaps,
        TopicPolicy policy,
        ClockHistory clock) {
    /** Runs on the partition's loop. */
    static PartitionBounds of(HostedPartition hosted, PartitionLog partition, Lane lane) {
        long bytes = 0;
        long records = 0;
        long offsets = 0;
        List<Segment> segments = partition.segments();
        for (int i = 0; i < segments.size(); i++) {
            Segment segment = segments.get(i);
            bytes += segment.sizeInBytes();
            records += segment.records();
            offsets += segment.endOffset() - segment.baseOffset();
        }
        return new PartitionBounds(
                hosted.topic().id(),
                partition.startOffset(),
                partition.lastStableOffset(),
                partition.endOffset(),
                bytes,
                partition.compaction().generation(),
                records < offsets,
                hosted.topic().policy(),
                lane.clockHistory());
    }
}
