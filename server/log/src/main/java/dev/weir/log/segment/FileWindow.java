package dev.weir.log.segment;

import dev.weir.log.disk.DamagedFileException;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A window on one of a segment's files and its unwritten end.  Earlier bytes outlast a load. Blocks. */
final class FileWindow {
    private static final ByteBuffer NOTHING_READ = ByteBuffer.allocate(0);

    private final FileCache files;
    private final SegmentView.Part part;

    private FileCache.@Nullable Lease lease;
    private ByteBuffer bytes = NOTHING_READ;
    private long start;

    FileWindow(FileCache files, SegmentView.Part part) {
        this.files = files;
        this.part = part;
    }

    ByteBuffer bytes() {
        return bytes;
    }

    /** Where in the file the bytes begin. */
    long start() {
        return start;
    }

    boolean holds(long position, int length) {
        return position >= start && position + length <= start + bytes.capacity();
    }

    void load(long position, int wanted) throws IOException {
        long end = part.writtenBytes() + part.unwritten().remaining();
        int length = (int) Math.max(0, Math.min(wanted, end - position));
        int fromFile = (int) Math.max(0, Math.min(length, part.writtenBytes() - position));
        bytes = ByteBuffer.allocate(length);
        start = position;
        if (fromFile > 0) {
            file().read(bytes.slice(0, fromFile), position);
        }
        if (fromFile < length) {
            int skip = (int) (position + fromFile - part.writtenBytes());
            bytes.put(fromFile, part.unwritten(), skip, length - fromFile);
        }
    }

    FileCache.Lease file() throws IOException {
        if (lease == null) {
            lease = part.archived() != null
                    ? files.leaseArchived(part.file(), part.archived())
                    : files.lease(part.file());
        }
        return lease;
    }

    DamagedFileException damage(long position, String finding) {
        return part.file().damage(position, finding);
    }

    void release() {
        if (lease != null) {
            lease.close();
            lease = null;
        }
    }
}
