package dev.weir.log.lane;

import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import dev.weir.log.shared.ReferringDisk;
import java.util.concurrent.Executor;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * What all the lanes of a node share.
 *
 * @param threads must never queue a job behind another: a lane's sync cannot wait for another's checkpoint
 * @param salts should be unpredictable, so that no record can imitate a journal frame
 * @param archive null without an object store
 */
public record LaneStorage(
        Disk disk,
        DiskSpace space,
        FileCache files,
        Executor threads,
        RandomGenerator salts,
        LaneLimits limits,
        ScrubSchedule scrub,
        int nodeId,
        @Nullable SegmentArchive archive,
        StateBudget budget,
        DamageCounts damage) {
    public LaneStorage {
        disk = ReferringDisk.over(disk);
    }
}
