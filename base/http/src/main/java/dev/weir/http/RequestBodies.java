package dev.weir.http;

import java.io.ByteArrayOutputStream;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.util.BufferUtil;

/**
 * The memory for the bodies of unanswered requests. A body is charged as it arrives, so a sender that stalls
 * holds only what it has sent. Safe to use from any thread.
 */
public final class RequestBodies {
    private final int maxBodyBytes;
    private final String whenFull;
    private final Semaphore freeBytes;

    /** {@code whenFull} is the text of the answer 503. */
    public RequestBodies(int maxBodyBytes, int totalBytes, String whenFull) {
        this.maxBodyBytes = maxBodyBytes;
        this.whenFull = whenFull;
        freeBytes = new Semaphore(totalBytes);
    }

    public Share share() {
        return new Share();
    }

    /** What one request holds, until it is closed. */
    public final class Share implements AutoCloseable {
        private int heldBytes;

        /** Fails with an {@link HttpRefusal} if there is no room, or the body does not arrive. */
        public CompletableFuture<byte[]> read(Content.Source source) {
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
                } catch (HttpRefusal refusal) {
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
                throw new HttpRefusal(400, "Bad request: the body did not arrive whole");
            } else if (heldBytes + chunk.remaining() > maxBodyBytes) {
                throw tooLarge();
            } else if (!freeBytes.tryAcquire(chunk.remaining())) {
                throw new HttpRefusal(503, whenFull);
            }
            heldBytes += chunk.remaining();
        }

        private HttpRefusal tooLarge() {
            return new HttpRefusal(413, "The body is larger than " + maxBodyBytes + " bytes");
        }
    }
}
