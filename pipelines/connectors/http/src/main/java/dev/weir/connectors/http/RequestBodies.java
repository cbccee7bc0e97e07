package dev.weir.connectors.http;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.BufferUtil;

/**
 * The memory for the bodies of one input's unanswered requests. A body is charged as it arrives, so a sender that stalls
 * holds only what it has sent. Safe to use from any thread.
 */
final class RequestBodies {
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

        /** Fails with a {@link RequestRefused} if there is no room, or the body does not arrive. */
        CompletableFuture<byte[]> read(Content.Source source) {
            CompletableFuture<byte[]> whole = new CompletableFuture<>();
            if (source.getLength() > maxBodyBytes) {
                whole.completeExceptionally(tooLarge());
            } else {
                readOn(source, new ByteArrayOutputStream(0), whole);
            }
            return whole;
        }

        @Override
        public void close() {
            freeBytes.release(heldBytes);
            heldBytes = 0;
        }

        private void readOn(Content.Source source, ByteArrayOutputStream body, CompletableFuture<byte[]> whole) {
            for (Content.Chunk chunk = source.read(); chunk != null; chunk = source.read()) {
                boolean last = chunk.isLast();
                try {
                    charge(chunk);
                    body.writeBytes(BufferUtil.toArray(chunk.getByteBuffer()));
                } catch (RequestRefused refusal) {
                    whole.completeExceptionally(refusal);
                    return;
                } finally {
                    chunk.release();
                }
                if (last) {
                    whole.complete(body.toByteArray());
                    return;
                }
            }
            source.demand(() -> readOn(source, body, whole));
        }

        private void charge(Content.Chunk chunk) {
            if (Content.Chunk.isFailure(chunk)) {
                throw new RequestRefused(400, "Bad request: the body did not arrive whole");
            } else if (heldBytes + chunk.remaining() > maxBodyBytes) {
                throw tooLarge();
            } else if (!freeBytes.tryAcquire(chunk.remaining())) {
                throw new RequestRefused(503, "The requests that are waiting fill pipeline.max_bytes; try again");
            }
            heldBytes += chunk.remaining();
        }

        private RequestRefused tooLarge() {
            return new RequestRefused(413, "The body is larger than " + maxBodyBytes + " bytes");
        }
    }
}
