package dev.weir.log.disk;

import java.io.IOException;
import java.io.SyncFailedException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.jspecify.annotations.Nullable;

/** A file of the {@link LocalDisk}. Never interrupt a thread that uses one: the JDK would close it for all users. */
final class LocalFile implements DiskFile {
    /** The JDK copies a heap buffer through a direct one of equal size, and keeps that for the thread's life. */
    private static final int MAX_HEAP_TRANSFER_BYTES = 256 * 1024;

    private final Path path;
    private final FileChannel channel;

    LocalFile(Path path, FileChannel channel) {
        this.path = path;
        this.channel = channel;
    }

    @Override
    public void read(ByteBuffer into, long position) throws IOException {
        long next = position;
        while (into.hasRemaining()) {
            int filled = into.position();
            int read = channel.read(into.remaining() <= MAX_HEAP_TRANSFER_BYTES ? into : nextTransfer(into), next);
            if (read < 0) {
                return;
            }
            into.position(filled + read);
            next += read;
        }
    }

    @Override
    public void write(ByteBuffer bytes, long position) throws IOException {
        long next = position;
        try {
            while (bytes.hasRemaining()) {
                int written = channel.write(nextTransfer(bytes), next);
                bytes.position(bytes.position() + written);
                next += written;
            }
        } catch (IOException failure) {
            throw new IOException("cannot write " + path + ": " + failure.getMessage(), failure);
        }
    }

    private static ByteBuffer nextTransfer(ByteBuffer buffer) {
        int length = buffer.isDirect() ? buffer.remaining() : Math.min(buffer.remaining(), MAX_HEAP_TRANSFER_BYTES);
        return buffer.slice(buffer.position(), length);
    }

    @Override
    public long size() throws IOException {
        return channel.size();
    }

    @Override
    public void truncate(long size) throws IOException {
        channel.truncate(size);
    }

    @Override
    public void sync() throws IOException {
        force(path, channel, false);
    }

    static void force(Path path, FileChannel channel, boolean withMetadata) throws SyncFailedException {
        try {
            channel.force(withMetadata);
        } catch (IOException cause) {
            SyncFailedException failure = new SyncFailedException("cannot sync " + path + ": " + cause.getMessage());
            failure.initCause(cause);
            throw failure;
        }
    }

    @Override
    public @Nullable FileChannel prepareToSend(long position, int length) throws IOException {
        FileChannel sink = NullDevice.CHANNEL;
        if (sink == null) {
            return null;
        }
        // Sending to the null device faults the pages in without copying them.
        for (long done = 0; done < length; ) {
            long sent = channel.transferTo(position + done, length - done, sink);
            if (sent <= 0) {
                throw new DamagedFileException(path, position + done, "the file ends early");
            }
            done += sent;
        }
        return channel;
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }

    private static final class NullDevice {
        static final @Nullable FileChannel CHANNEL = open();

        private static @Nullable FileChannel open() {
            try {
                return FileChannel.open(Path.of("/dev/null"), StandardOpenOption.WRITE);
            } catch (IOException absent) {
                return null;
            }
        }
    }
}
