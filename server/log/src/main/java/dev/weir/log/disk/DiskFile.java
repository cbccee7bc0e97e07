package dev.weir.log.disk;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** An open file. Power loss may keep or drop each sector that was written since the last sync. */
public interface DiskFile extends Closeable {
    /** Reads until the buffer is full or the file ends. */
    void read(ByteBuffer into, long position) throws IOException;

    /** Writes all the bytes. After a failure, any part of them may have been written. */
    void write(ByteBuffer bytes, long position) throws IOException;

    long size() throws IOException;

    void truncate(long size) throws IOException;

    /** Throws {@link java.io.SyncFailedException} on failure, after which a later sync proves nothing. */
    void sync() throws IOException;

    /**
     * Brings the range into the page cache, so that a loop can send it without waiting for the disk. Returns the
     * channel to send from, or null if this file cannot be sent without a copy.
     */
    @Nullable
    FileChannel prepareToSend(long position, int length) throws IOException;
}
