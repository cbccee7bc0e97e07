package dev.weir.connectors.http;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.GZIPInputStream;

/** The bytes, once decompressed, that the responses to one batch may take. Safe to use from any thread. */
final class BatchResponseBudget {
    private static final int STEP_BYTES = 64 << 10;

    private final long maxBytes;
    private final AtomicLong usedBytes = new AtomicLong();

    BatchResponseBudget(long byteBudget) {
        maxBytes = Math.min(byteBudget, 1 << 30);
    }

    /** False, with nothing taken, if they do not fit. */
    boolean take(int bytes) {
        return usedBytes.getAndUpdate(used -> used + bytes > maxBytes ? used : used + bytes) + bytes <= maxBytes;
    }

    void giveBack(int bytes) {
        usedBytes.addAndGet(-bytes);
    }

    /** Takes the room for what the body expands to, in place of the room that it has. */
    byte[] gunzip(byte[] body) throws IOException {
        giveBack(body.length);
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
            for (byte[] step = in.readNBytes(STEP_BYTES); step.length > 0; step = in.readNBytes(STEP_BYTES)) {
                if (!take(step.length)) {
                    throw exceeded();
                }
                plain.writeBytes(step);
            }
            return plain.toByteArray();
        } catch (IOException failure) {
            giveBack(plain.size());
            throw failure instanceof Exceeded ? failure : new IOException("the response is not whole gzip", failure);
        }
    }

    Exceeded exceeded() {
        return new Exceeded("the responses to the batch are larger than pipeline.max_bytes, " + maxBytes + " bytes");
    }

    /** Asking again would not help. */
    static final class Exceeded extends IOException {
        private static final long serialVersionUID = 1;

        private Exceeded(String message) {
            super(message);
        }
    }
}
