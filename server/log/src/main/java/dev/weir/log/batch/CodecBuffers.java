package dev.weir.log.batch;

import org.apache.kafka.common.utils.internals.BufferSupplier;

/**
 * Buffers to decompress with, which each thread keeps. A codec asks for 64 KB or more however small the batch is, and
 * one lag report opens thousands of batches. The codecs use few sizes, so a thread keeps at most about 8 MiB.
 */
final class CodecBuffers {
    private static final ThreadLocal<BufferSupplier> OF_THREAD = ThreadLocal.withInitial(BufferSupplier::create);

    private CodecBuffers() {}

    static BufferSupplier ofThisThread() {
        return OF_THREAD.get();
    }
}
