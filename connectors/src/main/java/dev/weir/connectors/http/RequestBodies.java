package dev.weir.connectors.http;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.concurrent.Semaphore;

/**
 * The memory for the bodies of one input's unanswered requests. A body is charged as it arrives, so a sender that stalls
 * holds only what it has sent. Safe to use from any thread.
 */
final class RequestBodies {
    private static final int STEP_BYTES = 64 << 10;

    /** So that under a small budget small requests still wait their turn, and are not refused. */
    private static final int LEAST_TOTAL_BYTES = 16 << 20;

    private final int maxBodyBytes;
    private final Semaphore freeBytes;

    RequestBodies(long byteBudget) {
        maxBodyBytes = (int) Math.min(byteBudget / 4, 1 << 30);
        freeBytes = new Semaphore((int) Math.max(LEAST_TOTAL_BYTES, Math.min(byteBudget, Integer.MAX_VALUE)));
    }

    Share share() {
        return new Share();
    }

    /** What one request holds, until it is closed. */
    final class Share implements AutoCloseable {
        private int heldBytes;

        byte[] read(InputStream in) throws IOException, NoRoom {
            ByteArrayOutputStream body = new ByteArrayOutputStream(0);
            for (byte[] step = in.readNBytes(STEP_BYTES); step.length > 0; step = in.readNBytes(STEP_BYTES)) {
                if (body.size() + step.length > maxBodyBytes) {
                    throw new NoRoom(413, "The body is larger than " + maxBodyBytes + " bytes");
                }
                if (!freeBytes.tryAcquire(step.length)) {
                    throw new NoRoom(503, "The requests that are waiting fill pipeline.max_bytes; try again");
                }
                heldBytes += step.length;
                body.writeBytes(step);
            }
            return body.toByteArray();
        }

        @Override
        public void close() {
            freeBytes.release(heldBytes);
            heldBytes = 0;
        }
    }

    /** The message is for the sender. */
    static final class NoRoom extends Exception {
        private static final long serialVersionUID = 1;

        final int status;

        private NoRoom(int status, String message) {
            super(message);
            this.status = status;
        }
    }
}
