package dev.weir.log.batch;

import org.apache.kafka.common.utils.internals.BufferSupplier;

/**
 * Buffers to decompress with, which each thread keeps. A codec asks for as much as 150 KB however small the batch is,
 * and one lag report opens tens of thousands of batches. The codecs use few sizes, which bounds what is kept.
 */
final class CodecBuffers {
    private static final ThreadLocal<BufferSupplier> OF_THREAD = ThreadLocal.withInitial(BufferSupplier::create);

    private CodecBuffers() {}

    static BufferSupplier ofThisThread() {
        return OF_THREAD.get();
    }
}
