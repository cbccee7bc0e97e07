package dev.weir.connectors.http;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Context;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The memory for the responses, once decompressed, that a pipeline is receiving. Its batches share a quarter of
 * {@code pipeline.max_bytes}. When that is full, one batch at a time may go on to all of it, and the others stop reading
 * until there is room. Safe to use from any thread.
 */
final class ReceiveBudget {
    private static final int STEP_BYTES = 64 << 10;

    private final long maxBatchBytes;
    private final Queue<Share> waiting = new ArrayDeque<>();
    private long usedBytes;
    private @Nullable Share overdrawn;

    ReceiveBudget(long byteBudget) {
        maxBatchBytes = Math.min(byteBudget, 1 << 30);
    }

    static ReceiveBudget of(Context context) {
        return context.shared(ReceiveBudget.class, () -> new ReceiveBudget(context.byteBudget()));
    }

    Share share() {
        return new Share();
    }

    /** What the responses to one batch hold, until it is closed. */
    final class Share implements AutoCloseable {
        private long heldBytes;
        private boolean closed;
        private CompletableFuture<Void> room = CompletableFuture.completedFuture(null);

        /** False, with nothing taken, if the batch may not hold them. Wait for {@link #room} before reading more. */
        boolean take(int bytes) {
            synchronized (ReceiveBudget.this) {
                if (closed || heldBytes + bytes > maxBatchBytes) {
                    return false;
                }
                heldBytes += bytes;
                usedBytes += bytes;
                if (room.isDone() && !mayGoOn()) {
                    room = new CompletableFuture<>();
                    waiting.add(this);
                }
                return true;
            }
        }

        CompletableFuture<Void> room() {
            synchronized (ReceiveBudget.this) {
                return room;
            }
        }

        void giveBack(long bytes) {
            List<CompletableFuture<Void>> resumed = new ArrayList<>();
            synchronized (ReceiveBudget.this) {
                long returned = Math.min(bytes, heldBytes);
                heldBytes -= returned;
                usedBytes -= returned;
                while (!waiting.isEmpty() && waiting.element().mayGoOn()) {
                    resumed.add(waiting.remove().room);
                }
            }
            resumed.forEach(each -> each.complete(null));
        }

        /** Takes the room for what the body expands to, in place of the room that it has. */
        byte[] gunzip(byte[] body) throws IOException, InterruptedException {
            giveBack(body.length);
            ResponseBody plain = new ResponseBody();
            try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(body))) {
                for (byte[] step = in.readNBytes(STEP_BYTES); step.length > 0; step = in.readNBytes(STEP_BYTES)) {
                    if (!take(step.length)) {
                        throw exceeded();
                    }
                    plain.add(step);
                    room().get();
                }
                return plain.join();
            } catch (IOException | ExecutionException failure) {
                giveBack(plain.size());
                throw failure instanceof Exceeded tooMuch
                        ? tooMuch
                        : new IOException("the response is not whole gzip", failure);
            }
        }

        Exceeded exceeded() {
            return new Exceeded(
                    "the responses to the batch are larger than pipeline.max_bytes, " + maxBatchBytes + " bytes");
        }

        @Override
        public void close() {
            synchronized (ReceiveBudget.this) {
                closed = true;
                waiting.remove(this);
                overdrawn = equals(overdrawn) ? null : overdrawn;
            }
            giveBack(Long.MAX_VALUE);
        }

        private boolean mayGoOn() {
            if (usedBytes - (overdrawn == null ? 0 : overdrawn.heldBytes) <= maxBatchBytes / 4) {
                return true;
            }
            overdrawn = requireNonNullElse(overdrawn, this);
            return equals(overdrawn);
        }
    }

    /** Asking again would not help. */
    static final class Exceeded extends IOException {
        private static final long serialVersionUID = 1;

        private Exceeded(String message) {
            super(message);
        }
    }
}
