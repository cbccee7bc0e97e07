package dev.weir.log.segment;

import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.SegmentArchive;
import dev.weir.log.disk.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** One of a segment's two files, as a stretch of its object. */
record ArchivedFile(@Nullable SegmentArchive archive, ArchivedObject object, long start, long size)
        implements DiskFile {
    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        if (archive == null) {
            throw new IOException(object.name() + " is in an object store, but this node has no cloud_storage_url");
        }
        int length = (int) Math.max(0, Math.min(into.remaining(), size - position));
        archive.read(object, into.slice(into.position(), length), start + position);
        into.position(into.position() + length);
    }

    void readAhead(long position) {
        if (archive != null) {
            archive.readAhead(object, start + position);
        }
    }

    /** The cache reuses its pages, which the kernel might still be sending. */
    @Override
    public @Nullable FileChannel prepareToSend(long position, int length) {
        return null;
    }

    @Override
    public void write(ByteBuffer bytes, long position) {
        throw unchangeable();
    }

    @Override
    public void truncate(long newSize) {
        throw unchangeable();
    }

    private UnsupportedOperationException unchangeable() {
        return new UnsupportedOperationException(object.name() + " never changes");
    }

    @Override
    public void sync() {}

    @Override
    public void close() {}
}
