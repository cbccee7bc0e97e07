package dev.weir.log.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.kafka.common.utils.internals.ByteBufferInputStream;

/** The decoder that the stock client uses, with the limit of {@link EmptyStreams}. */
final class GzipStreams extends GZIPInputStream {
    private static final int INPUT_BYTES = 8 * 1024;

    private int nestedReads;

    GzipStreams(ByteBuffer compressed) throws IOException {
        super(new ByteBufferInputStream(compressed), INPUT_BYTES);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        // The outermost read may have ended a stream that was not empty.
        EmptyStreams.checkRun(nestedReads - 1);
        nestedReads++;
        try {
            return super.read(into, offset, length);
        } finally {
            nestedReads--;
        }
    }
}
