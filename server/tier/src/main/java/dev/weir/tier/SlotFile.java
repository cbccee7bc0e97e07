package dev.weir.tier;

import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.Disk;
import dev.weir.log.disk.DiskFile;
import dev.weir.log.disk.LocalDisk;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** The cache's file: slots of one block each. It grows as it is used, and nothing in it outlasts the process. */
final class SlotFile implements Closeable {
    /** Reads need these few even on a full disk, whose floor has room for them. */
    private static final int FEWEST_SLOTS = 4;

    private final Disk disk = new LocalDisk();
    private final Path path;
    private final DiskFile file;
    private final int capacity;
    private volatile long floorBytes;
    private int used;

    SlotFile(Path path, long maxBytes, long floorBytes) throws IOException {
        this.path = path;
        this.floorBytes = floorBytes;
        capacity = (int) (maxBytes / BlockFormat.STORED_BYTES);
        file = disk.openOrCreate(path);
        file.truncate(0);
    }

    void setFloorBytes(long bytes) {
        floorBytes = bytes;
    }

    int capacity() {
        return capacity;
    }

    /** A slot that has never been used, or -1. The caller serialises these calls. */
    int grow() throws IOException {
        boolean mayGrow = used < FEWEST_SLOTS
                || (used < capacity && disk.usableBytes(path) > 2 * floorBytes + BlockFormat.STORED_BYTES);
        return mayGrow ? used++ : -1;
    }

    void write(int slot, ByteBuffer block) throws IOException {
        file.write(block, (long) slot * BlockFormat.STORED_BYTES);
    }

    void read(int slot, int within, ByteBuffer into) throws IOException {
        file.read(into, (long) slot * BlockFormat.STORED_BYTES + within);
        if (into.hasRemaining()) {
            throw new DamagedFileException(path, (long) slot * BlockFormat.STORED_BYTES, "the file ends early");
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
        disk.deleteIfExists(path);
    }
}
