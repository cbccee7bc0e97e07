package dev.weir.log.disk;

import java.nio.ByteBuffer;

/** Buffers for writing to files. */
public final class DirectMemory {
    private DirectMemory() {}

    /** Falls back on the heap, which costs a copy, because clients can use up direct memory and a lane must go on. */
    public static ByteBuffer allocate(int bytes) {
        try {
            return ByteBuffer.allocateDirect(bytes);
        } catch (OutOfMemoryError exhausted) {
            return ByteBuffer.allocate(bytes);
        }
    }
}
