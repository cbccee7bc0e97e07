package dev.weir.log.segment;

import dev.weir.log.disk.Disk;
import dev.weir.log.shared.SharedFiles;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.SyncFailedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BooleanSupplier;

/** Makes durable what a checkpoint is about to vouch for. Blocks. */
public final class SegmentSync {
    private final Disk disk;
    private final Path directory;
    private final FileCache files;
    private final SharedFiles shared;
    private final List<Segment> segments;

    SegmentSync(Disk disk, Path directory, FileCache files, SharedFiles shared, List<Segment> segments) {
        this.disk = disk;
        this.directory = directory;
        this.files = files;
        this.shared = shared;
        this.segments = segments;
    }

    public void run(BooleanSupplier cancelled) throws IOException {
        for (Segment segment : segments) {
            if (cancelled.getAsBoolean()) {
                throw new InterruptedIOException("the checkpoint was cancelled");
            }
            sync(segment.data);
            sync(segment.index);
        }
        shared.sync();
        if (!segments.isEmpty()) {
            disk.syncDirectory(directory);
        }
    }

    private void sync(SegmentFile file) throws IOException {
        try (FileCache.Lease lease = files.leaseUnchecked(file)) {
            lease.handle().sync();
            if (!file.removed && !disk.exists(file.path())) {
                file.suspect();
            }
        } catch (NoSuchFileException missing) {
            // That is damage to one partition, unless the segment has ended, and must not stop the lane.
            file.suspect();
        } catch (IOException failure) {
            // The synced command that ended the segment comes after this checkpoint, so recovery will not miss it.
            if (!file.removed || failure instanceof SyncFailedException) {
                throw failure;
            }
        }
    }
}
