package dev.weir.log.lane;

import dev.weir.log.LaneId;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskSpace;
import dev.weir.log.loop.Loop;
import dev.weir.log.memory.StateBudget;
import dev.weir.log.segment.FileCache;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;

/** Storage for reading the lanes of a stopped node, all on the caller's thread. */
final class OfflineStorage implements AutoCloseable {
    private static final int OPEN_FILES = 64;
    private static final int GATHER_BYTES = 1024 * 1024;
    private static final long CHECKPOINT_BYTES = Integer.MAX_VALUE;

    private final LaneStorage storage;

    OfflineStorage(Disk disk, Path dataDirectory, int nodeId) throws IOException {
        storage = new LaneStorage(
                disk,
                new DiskSpace(disk, dataDirectory, 0),
                new FileCache(disk, OPEN_FILES, Runnable::run),
                Runnable::run,
                new SecureRandom(),
                LaneLimits.of(CHECKPOINT_BYTES, GATHER_BYTES),
                ScrubSchedule.of(1, Long.MAX_VALUE),
                nodeId,
                null,
                StateBudget.unlimited(),
                new DamageCounts());
    }

    StoredLane open(LaneId id, LaneFiles files, boolean salvaging) throws IOException {
        return new StoredLane(id, files, storage, new NoLoop(), salvaging);
    }

    @Override
    public void close() {
        storage.files().closeAll();
    }

    /** Recovery runs on the caller's thread, and asks nothing of its lane's loop. */
    private static final class NoLoop implements Loop {
        @Override
        public void execute(Runnable task) {
            throw noLoop();
        }

        @Override
        public Alarm schedule(long delayMillis, Runnable task) {
            throw noLoop();
        }

        @Override
        public boolean isCurrent() {
            return false;
        }

        @Override
        public long nowNanos() {
            throw noLoop();
        }

        @Override
        public long nowMillis() {
            throw noLoop();
        }

        private static IllegalStateException noLoop() {
            return new IllegalStateException("a lane that is read offline has no loop");
        }
    }
}
