package dev.weir.log.journal;

import dev.weir.log.disk.Checksums;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.FileKind;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Reads one journal file front to back through a window. Blocks. */
final class FrameReader implements Closeable {
    private final JournalFile source;
    private final DiskFile file;

    private ByteBuffer window;
    private long windowStart;

    FrameReader(Disk disk, JournalFile source, int windowBytes) throws IOException {
        this.source = source;
        window = ByteBuffer.allocate((int) Math.min(windowBytes, source.sizeBytes()))
                .limit(0);
        file = disk.open(source.path());
    }

    /** Whether it is of a format that has a manifest, and whose first frame gives the term of the entry before it. Throws if its header is damaged. */
    boolean hasManifest() throws IOException {
        return FileKind.JOURNAL.checkHeader(source.path(), file) >= 2;
    }

    JournalFrame.@Nullable Header headerAt(long position) throws IOException {
        return load(position, JournalFrame.HEADER_BYTES)
                ? JournalFrame.header(window, (int) (position - windowStart), source.salt())
                : null;
    }

    /** Returns null if the payload is cut short or fails its checksum. Valid until the next call. */
    @Nullable
    ByteBuffer payloadOf(JournalFrame.Header header, long framePosition) throws IOException {
        ByteBuffer payload = uncheckedPayloadOf(header, framePosition);
        return payload != null && Checksums.of(payload, 0, payload.limit()) == header.payloadCrc() ? payload : null;
    }

    /** The payload of a frame whose header is damaged, or null unless its length and checksum fields still fit it. */
    @Nullable
    ByteBuffer payloadDespiteHeaderAt(long position) throws IOException {
        if (!load(position, JournalFrame.HEADER_BYTES)) {
            return null;
        }
        JournalFrame.Header unchecked = JournalFrame.uncheckedHeader(window, (int) (position - windowStart));
        return unchecked.payloadBytes() > 0 ? payloadOf(unchecked, position) : null;
    }

    /** The payload as it is, or null if it is cut short. Valid until the next call. */
    @Nullable
    ByteBuffer uncheckedPayloadOf(JournalFrame.Header header, long framePosition) throws IOException {
        long position = framePosition + JournalFrame.HEADER_BYTES;
        return load(position, header.payloadBytes())
                ? window.slice((int) (position - windowStart), header.payloadBytes())
                : null;
    }

    /** The position of the first sound header from there on, or -1. */
    long nextHeaderFrom(long from) throws IOException {
        for (long position = from;
                position + JournalFrame.HEADER_BYTES <= source.sizeBytes();
                position += JournalFrame.ALIGNMENT) {
            if (headerAt(position) != null) {
                return position;
            }
        }
        return -1;
    }

    /** Whether any frame from the position on, however placed, says that the entry had been synced. */
    boolean provesSynced(long index, long fromPosition) throws IOException {
        for (long position = fromPosition; load(position, JournalFrame.HEADER_BYTES); ) {
            int at = (int) (position - windowStart);
            for (; at + JournalFrame.HEADER_BYTES <= window.limit(); at += JournalFrame.ALIGNMENT) {
                JournalFrame.Header header = JournalFrame.header(window, at, source.salt());
                if (header != null && header.syncedIndex() >= index) {
                    return true;
                }
            }
            position = windowStart + at;
        }
        return false;
    }

    private boolean load(long position, int length) throws IOException {
        if (position + length > source.sizeBytes()) {
            return false;
        }
        if (position < windowStart || position + length > windowStart + window.limit()) {
            if (length > window.capacity()) {
                window = ByteBuffer.allocate(length);
            }
            file.read(window.clear(), position);
            window.flip();
            windowStart = position;
        }
        return position + length <= windowStart + window.limit();
    }

    void sync() throws IOException {
        file.sync();
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
