package dev.weir.log.segment;

import static dev.weir.log.Invariants.invariant;
import static java.util.Objects.requireNonNull;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.shared.ReferringDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a bounded number of segment files open, for all lanes. Safe to use from any thread. No I/O happens under the
 * lock, so a loop may close a lease; every other method blocks.
 */
public final class FileCache {
    private static final Logger LOG = LoggerFactory.getLogger(FileCache.class);

    private final Disk disk;
    private final int capacity;
    private final Executor closer;

    /** Getting a file makes it the newest. */
    private final Map<SegmentFile, DiskFile> openOldestFirst = new LinkedHashMap<>(16, 0.75f, true);

    /** Handles that are no longer given out, until the last lease on their file ends. */
    private final Map<SegmentFile, List<DiskFile>> displaced = new HashMap<>();

    public FileCache(Disk disk, int capacity, Executor closer) {
        this.disk = ReferringDisk.over(disk);
        this.capacity = capacity;
        this.closer = closer;
    }

    /** Leases a file that has been written to. */
    Lease lease(SegmentFile file) throws IOException {
        Lease lease = leaseIfOpen(file);
        return lease != null ? lease : admit(file, open(file));
    }

    private DiskFile open(SegmentFile file) throws IOException {
        try {
            return openChecked(file);
        } catch (NoSuchFileException missing) {
            throw file.removed ? missing : file.damage(0, "the file is missing");
        } catch (DamagedFileException damage) {
            file.suspect();
            throw damage;
        }
    }

    private DiskFile openChecked(SegmentFile file) throws IOException {
        Path checkedPath = file.checkedPath;
        if (checkedPath != null) {
            return disk.open(checkedPath);
        }
        Path path = file.path();
        DiskFile handle = disk.open(path);
        try {
            file.kind.checkHeader(path, handle);
        } catch (IOException failure) {
            handle.close();
            throw failure;
        }
        file.checkedPath = path;
        return handle;
    }

    /** It holds nothing open, so it is not counted. */
    Lease leaseArchived(SegmentFile file, ArchivedFile archived) {
        return new Lease(file, archived);
    }

    Lease leaseUnchecked(SegmentFile file) throws IOException {
        Lease lease = leaseIfOpen(file);
        return lease != null ? lease : admit(file, disk.open(file.path()));
    }

    Lease leaseOrCreate(SegmentFile file) throws IOException {
        Lease lease = leaseIfOpen(file);
        return lease != null ? lease : admit(file, disk.openOrCreate(file.path()));
    }

    private synchronized @Nullable Lease leaseIfOpen(SegmentFile file) {
        DiskFile handle = openOldestFirst.get(file);
        if (handle == null) {
            return null;
        }
        file.users++;

        return new Lease(file, handle);
    }

    private Lease admit(SegmentFile file, DiskFile handle) {
        List<DiskFile> toClose = new ArrayList<>(1);
        Lease lease;
        synchronized (this) {
            if (openOldestFirst.putIfAbsent(file, handle) != null) {
                toClose.add(handle);
            }
            lease = requireNonNull(leaseIfOpen(file));
            var oldest = openOldestFirst.entrySet().iterator();
            while (openOldestFirst.size() > capacity && oldest.hasNext()) {
                Map.Entry<SegmentFile, DiskFile> candidate = oldest.next();
                if (candidate.getKey().users == 0) {
                    toClose.add(candidate.getValue());
                    oldest.remove();
                }
            }
        }
        toClose.forEach(FileCache::close);
        return lease;
    }

    /** Deletes the file. Those who hold a lease can read on, and its space returns when the last of them is done. */
    void remove(SegmentFile file) throws IOException {
        file.removed = true;
        disk.deleteIfExists(file.path());
        detachUnused(file).forEach(FileCache::close);
    }

    void syncDirectoryOf(SegmentFile file) throws IOException {
        disk.syncDirectory(requireNonNull(file.path().getParent()));
    }

    /** Closes the file once nobody holds a lease on it, and leaves it on the disk. */
    void forget(SegmentFile file) {
        file.removed = true;
        detachUnused(file).forEach(FileCache::close);
    }

    /** Later leases open the file anew. */
    void reopen(SegmentFile file) {
        synchronized (this) {
            DiskFile handle = openOldestFirst.remove(file);
            if (handle != null) {
                displaced.computeIfAbsent(file, unused -> new ArrayList<>()).add(handle);
            }
        }
        detachUnused(file).forEach(FileCache::close);
    }

    private synchronized List<DiskFile> detachUnused(SegmentFile file) {
        if (file.users > 0 || (!file.removed && displaced.isEmpty())) {
            return List.of();
        }
        return Stream.concat(
                        Stream.ofNullable(displaced.remove(file)).flatMap(List::stream),
                        Stream.ofNullable(file.removed ? openOldestFirst.remove(file) : null))
                .toList();
    }

    /** Call this once nothing uses the cache any more. */
    public synchronized void closeAll() {
        openOldestFirst.values().forEach(FileCache::close);
        openOldestFirst.clear();
        displaced.values().stream().flatMap(List::stream).forEach(FileCache::close);
        displaced.clear();
    }

    private static void close(DiskFile handle) {
        try {
            handle.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close a segment file", failure);
        }
    }

    /** Keeps a file open. Close it exactly once. */
    final class Lease implements AutoCloseable {
        private final SegmentFile file;
        private final DiskFile handle;

        private Lease(SegmentFile file, DiskFile handle) {
            this.file = file;
            this.handle = handle;
        }

        DiskFile handle() {
            return handle;
        }

        Lease another() {

            if (handle instanceof ArchivedFile) {
                return this;
            }
            synchronized (FileCache.this) {
                file.users++;
            }
            return new Lease(file, handle);
        }

        /** Reads until the buffer is full or the file ends. A disk reports a bad sector by failing the read. */
        void readAtMost(ByteBuffer into, long position) throws IOException {
            try {
                handle.read(into, position);
            } catch (NoSuchFileException missing) {
                throw file.removed ? missing : file.damage(0, "the file is missing");
            } catch (IOException failure) {
                file.suspect();
                throw failure;
            }
        }

        /** Fills the buffer. */
        void read(ByteBuffer into, long position) throws IOException {
            int wanted = into.remaining();
            readAtMost(into, position);
            if (into.hasRemaining()) {
                throw file.damage(position + wanted - into.remaining(), "the file ends early");
            }
        }

        @Override
        public void close() {
            if (handle instanceof ArchivedFile) {
                return;
            }
            List<DiskFile> dead;
            synchronized (FileCache.this) {
                invariant(file.users-- > 0, "a file lease was closed twice");
                dead = detachUnused(file);
            }
            if (!dead.isEmpty()) {
                // Closing a deleted file frees its blocks, which is too slow for a loop.
                closer.execute(() -> dead.forEach(FileCache::close));
            }
        }
    }
}
