package dev.weir.log.shared;

import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A segment's file, with the batches that it refers to in their places. Safe to use from any thread. */
final class ReferringFile implements DiskFile {
    /** A read of this size is taken for one of a series. */
    private static final int READ_AHEAD_FROM_BYTES = 64 * 1024;

    private final Disk disk;
    private final Path path;
    private final DiskFile own;
    private volatile boolean refers;
    /** The file of references is made before the first hole, so what was there while it was missing has none. */
    private volatile long plainBytes;

    private volatile long readAheadEnd;

    ReferringFile(Disk disk, Path path, DiskFile own) throws IOException {
        this.disk = disk;
        this.path = path;
        this.own = own;
        try {
            refersBelow(Long.MAX_VALUE);
        } catch (IOException failure) {
            own.close();
            throw failure;
        }
    }

    boolean hasReferences() {
        return refers;
    }

    private boolean refersBelow(long end) throws IOException {
        if (!refers && end > plainBytes) {
            long size = own.size();
            if (disk.exists(ReferenceFile.pathFor(path))) {
                refers = true;
            } else if (disk.exists(path)) {
                plainBytes = size;
            } else if (size > plainBytes) {
                throw new NoSuchFileException(path.toString());
            }
        }
        return refers;
    }

    /** Unlike a plain file, it cannot be read once it has been deleted. */
    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        if (!refersBelow(position + into.remaining())) {
            own.read(into, position);
            return;
        }
        int length = (int) Math.max(0, Math.min(into.remaining(), own.size() - position));
        ByteBuffer range = into.slice(into.position(), length);
        try (SharedReader shared = new SharedReader(disk, path)) {
            long end = position + (length >= READ_AHEAD_FROM_BYTES ? 4L : 1L) * length;
            List<BatchReference> batches = referencesWithin(position, end);
            if (length >= READ_AHEAD_FROM_BYTES) {
                long asked = readAheadEnd;
                long from = asked > position && asked <= end + length ? asked : position;
                readAheadEnd = end;
                shared.readAhead(
                        batches.stream().filter(batch -> batch.end() > from).toList());
            }
            int done = 0;
            for (BatchReference batch : batches) {
                int from = (int) Math.max(done, batch.position() - position);
                int to = (int) Math.min(length, batch.end() - position);
                if (from < to
                        && shared.read(
                                batch, (int) (position + from - batch.position()), range.slice(from, to - from))) {
                    own.read(range.slice(done, from - done), position + done);
                    done = to;
                }
            }
            own.read(range.position(done), position + done);
        }
        // A shared file goes only after the segments that need it. So if this one is still here, no hole was taken for
        // a batch.
        if (!disk.exists(path)) {
            throw new NoSuchFileException(path.toString());
        }
        into.position(into.position() + range.position());
    }

    private List<BatchReference> referencesWithin(long from, long to) throws IOException {
        try (ReferenceFile references = ReferenceFile.open(disk, path)) {
            return references.within(from, to);
        } catch (NoSuchFileException missing) {
            return List.of();
        }
    }

    /**
     * A replay or a repair writes over batches that are referred to. One that has those bytes already stays where it is. Any
     * other moves into this file first, so a shared file is never changed.
     */
    @Override
    public void write(ByteBuffer bytes, long position) throws IOException {
        if (!refers) {
            own.write(bytes, position);
            return;
        }
        ByteBuffer range = bytes.slice();
        try (ReferenceFile references = ReferenceFile.openOrCreate(disk, path);
                SharedReader shared = new SharedReader(disk, path)) {
            references.cutFrom(own.size());
            List<BatchReference> replaced = new ArrayList<>();
            int done = 0;
            for (BatchReference batch : references.within(position, position + range.limit())) {
                int from = (int) Math.max(done, batch.position() - position);
                int to = (int) Math.min(range.limit(), batch.end() - position);
                ByteBuffer stored = ByteBuffer.allocate(to - from);
                if (isReadable(shared, batch, (int) (position + from - batch.position()), stored)
                        && stored.equals(range.slice(from, to - from))) {
                    own.write(range.slice(done, from - done), position + done);
                    done = to;
                } else {
                    if (to - from < batch.length()) {
                        shared.copy(batch, own);
                    }
                    replaced.add(batch);
                }
            }
            own.write(range.position(done), position + done);
            if (!replaced.isEmpty()) {
                own.sync();
                for (BatchReference batch : replaced) {
                    references.erase(batch);
                }
            }
        }
        bytes.position(bytes.limit());
    }

    /** A repair writes just because a sector cannot be read. */
    private static boolean isReadable(SharedReader shared, BatchReference batch, int skipped, ByteBuffer into) {
        try {
            return shared.read(batch, skipped, into);
        } catch (IOException badSector) {
            return false;
        }
    }

    @Override
    public long size() throws IOException {
        return own.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        if (disk.exists(ReferenceFile.pathFor(path))) {
            try (ReferenceFile references = ReferenceFile.open(disk, path)) {
                references.cutFrom(size);
            }
        }
        own.truncate(size);
        plainBytes = 0;
    }

    /** It leaves the shared files to {@link SharedFiles#sync}. */
    @Override
    public void sync() throws IOException {
        own.sync();
        if (disk.exists(ReferenceFile.pathFor(path))) {
            try (ReferenceFile references = ReferenceFile.open(disk, path)) {
                references.sync();
            }
        }
    }

    @Override
    public @Nullable FileChannel prepareToSend(long position, int length) throws IOException {
        return refers ? null : own.prepareToSend(position, length);
    }

    @Override
    public void close() throws IOException {
        own.close();
    }
}
