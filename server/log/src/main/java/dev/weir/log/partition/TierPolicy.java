package dev.weir.log.partition;

import dev.weir.log.segment.Segment;
import dev.weir.log.time.LaneTime;
import java.util.ArrayList;
import java.util.List;

/**
 * What a topic wants of the object store.
 *
 * @param uploads false if what is uploaded stays, but nothing joins it
 * @param local how much of what is uploaded also stays on the disk
 */
public record TierPolicy(boolean uploads, RetentionPolicy local, boolean deletesRemoteRecords) {
    /** For a topic that has been tiered, and has been told to give up what is not on the disk. */
    public static final TierPolicy WITHDRAWN = new TierPolicy(false, RetentionPolicy.FOREVER, true);

    /** The uploaded segments that the local limits let go, oldest first. */
    public List<Segment> evictable(PartitionLog partition, LaneTime time) {
        long bytes = TierUsage.of(partition).localBytes();
        List<Segment> evictable = new ArrayList<>(0);
        for (Segment segment : partition.segments()) {
            if (segment.isLocal()) {
                bytes -= segment.sizeInBytes();
                if (!segment.isUploaded() || local.keeps(segment, bytes, time)) {
                    break;
                }
                evictable.add(segment);
            }
        }
        return evictable;
    }

    /** Whether the active segment has been idle so long that it should be closed, to be uploaded. */
    public boolean mustRoll(PartitionLog partition, LaneTime time) {
        Segment active = partition.activeSegment();
        return uploads
                && active != null
                && (time.nowMillis() > local.keptUntilMillis(active, time)
                        || active.openMillis(time) >= partition.rollPolicy().maxAgeMillis());
    }
}
