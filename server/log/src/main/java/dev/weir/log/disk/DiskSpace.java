package dev.weir.log.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The free space that all lanes share. An append is admitted only against space promised to it, so that what was
 * acknowledged can always reach its segment, and a floor is left for checkpoints. Safe to use from any thread.
 */
public final class DiskSpace {
    private static final Logger LOG = LoggerFactory.getLogger(DiskSpace.class);

    private final Disk disk;
    private final Path directory;
    private volatile long floorBytes;
    private final AtomicLong promisedBytes = new AtomicLong();
    private final AtomicLong spentBytes = new AtomicLong();
    private final AtomicBoolean refusing = new AtomicBoolean();
    private volatile long usableBytes;

    public DiskSpace(Disk disk, Path directory, long floorBytes) throws IOException {
        this.disk = disk;
        this.directory = directory;
        this.floorBytes = floorBytes;
        usableBytes = disk.usableBytes(directory);
    }

    public void setFloorBytes(long bytes) {
        floorBytes = bytes;
    }

    public boolean tryPromise(long bytes) {
        if (promiseAbove(floorBytes, bytes)) {
            return true;
        }
        if (refusing.compareAndSet(false, true)) {
            LOG.warn(
                    "The disk of {} is full ({} bytes free, {} kept back): refusing writes, serving reads and deletes",
                    directory,
                    usableBytes,
                    floorBytes);
        }
        return false;
    }

    /** A promise for work that ends by freeing space, which may therefore take half of the floor. */
    public boolean tryBorrow(long bytes) {
        return promiseAbove(floorBytes / 2, bytes);
    }

    public boolean hasRoomFor(long bytes) {
        return promisedBytes.get() + bytes <= usableBytes - floorBytes;
    }

    /** Measures first, and so blocks. */
    public boolean hasRoomNowFor(long bytes) {
        measure();
        return hasRoomFor(bytes);
    }

    private boolean promiseAbove(long keptBytes, long bytes) {
        if (promisedBytes.addAndGet(bytes) <= usableBytes - keptBytes) {
            return true;
        }
        promisedBytes.addAndGet(-bytes);
        return false;
    }

    /** Ends a promise. Its bytes stay counted until a measurement has seen what they took. */
    public void spend(long bytes) {
        spentBytes.addAndGet(bytes);
    }

    public boolean isRefusing() {
        return refusing.get();
    }

    /** Whether even the floor is mostly gone, as when another process fills the disk. */
    public boolean isExhausted() {
        return usableBytes <= floorBytes / 2;
    }

    /** Blocks. */
    public synchronized void measure() {
        long spent = spentBytes.get();
        try {
            usableBytes = disk.usableBytes(directory);
        } catch (IOException failure) {
            LOG.warn("Cannot measure the free space of {}: {}", directory, failure.toString());
            return;
        }
        spentBytes.addAndGet(-spent);
        long free = usableBytes - promisedBytes.addAndGet(-spent);
        // The margin keeps a disk that hovers at its floor from filling the log too.
        if (free > floorBytes + floorBytes / 4 && refusing.compareAndSet(true, false)) {
            LOG.info("The disk of {} has room again ({} bytes free)", directory, usableBytes);
        }
    }
}
