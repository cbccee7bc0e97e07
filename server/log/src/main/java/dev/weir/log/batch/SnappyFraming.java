package dev.weir.log.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.kafka.common.utils.internals.ByteUtils;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a snappy stream, in its raw or its xerial framing. It checks the sizes that they claim: a decoder
 * allocates whatever those say before it reads on, so a few wrong bytes could exhaust the heap.
 */
final class SnappyFraming {
    private static final long XERIAL_MAGIC = 0x82534e4150505900L;
    private static final int XERIAL_HEADER_BYTES = 16;

    /** The densest element copies 64 bytes for 3. */
    private static final int MAX_EXPANSION = 22;

    private final ByteBuffer stream;
    private boolean rawBlockIsNext;
    private int at;

    private SnappyFraming(ByteBuffer stream) {
        this.stream = stream;
        rawBlockIsNext = !hasXerialHeader(stream, 0);
    }

    static void check(ByteBuffer stream) throws IOException {
        SnappyFraming framing = new SnappyFraming(stream);
        while (framing.nextBlock() != null) {}
    }

    private @Nullable ByteBuffer nextBlock() throws IOException {
        if (rawBlockIsNext) {
            rawBlockIsNext = false;
            at = stream.limit();
            return checked(stream);
        }
        for (int emptyStreams = 0; hasXerialHeader(stream, at); emptyStreams++) {
            EmptyStreams.checkRun(emptyStreams);
            at += XERIAL_HEADER_BYTES;
        }
        if (at + Integer.BYTES > stream.limit()) {
            return null;
        }
        int length = stream.getInt(at);
        int start = at + Integer.BYTES;
        if (length < 0 || length > stream.limit() - start) {
            throw new IOException("a snappy block runs past the end of the batch");
        }
        at = start + length;
        return checked(stream.slice(start, length));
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
