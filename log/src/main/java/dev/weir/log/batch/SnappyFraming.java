package dev.weir.log.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.kafka.common.utils.internals.ByteUtils;

/**
 * Checks the sizes that a snappy stream claims, in its raw or its xerial framing. The library allocates whatever they
 * say before it reads on, so a few wrong bytes could exhaust the heap.
 */
final class SnappyFraming {
    private static final long XERIAL_MAGIC = 0x82534e4150505900L;
    private static final int XERIAL_HEADER_BYTES = 16;

    /** The densest element copies 64 bytes for 3. */
    private static final int MAX_EXPANSION = 22;

    private SnappyFraming() {}

    static List<ByteBuffer> checkedBlocksOf(ByteBuffer stream) throws IOException {
        if (!hasXerialHeader(stream, 0)) {
            return List.of(checked(stream));
        }
        List<ByteBuffer> blocks = new ArrayList<>();
        for (int at = 0; at + Integer.BYTES <= stream.limit(); ) {
            if (hasXerialHeader(stream, at)) {
                at += XERIAL_HEADER_BYTES;
                continue;
            }
            int length = stream.getInt(at);
            at += Integer.BYTES;
            if (length < 0 || length > stream.limit() - at) {
                throw new IOException("a snappy block runs past the end of the batch");
            }
            blocks.add(checked(stream.slice(at, length)));
            at += length;
        }
        return blocks;
    }

    private static boolean hasXerialHeader(ByteBuffer stream, int at) {
        return at + XERIAL_HEADER_BYTES <= stream.limit() && stream.getLong(at) == XERIAL_MAGIC;
    }

    private static ByteBuffer checked(ByteBuffer block) throws IOException {
        long claimed = Integer.toUnsignedLong(ByteUtils.readUnsignedVarint(block.duplicate()));
        if (claimed > (long) MAX_EXPANSION * block.limit()) {
            throw new IOException("a snappy block of " + block.limit() + " bytes claims to hold " + claimed);
        }
        return block;
    }
}
