package dev.weir.http;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.eclipse.jetty.io.EndPoint;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory of replies that clients are slow to take. Past the limit it closes the connections that have waited
 * longest, so clients that stall cannot keep others out. Safe to use from any thread.
 */
@SuppressWarnings("CollectionUndefinedEquality") // A write is known by the identity of its future.
final class UnsentReplies {
    private static final Logger LOG = LoggerFactory.getLogger(UnsentReplies.class);
    /** A reply that is not fully made also holds its source, whose size is not known. So only this many may wait. */
    private static final int MAX_UNFINISHED = 8;

    private record Write(EndPoint client, long bytes) {}

    private final long maxBytes;
    /** The oldest is first. */
    private final Map<CompletableFuture<?>, Write> waiting = new LinkedHashMap<>();

    private long bytes;

    UnsentReplies(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Counts a write until it is removed. The newest is never closed, however large it is. */
    void add(EndPoint client, CompletableFuture<?> write, long heldBytes, boolean unfinished) {
        if (write.isDone()) {
            return;
        }
        long weight = unfinished ? Math.max(heldBytes, maxBytes / MAX_UNFINISHED) : heldBytes;
        for (EndPoint slow : makeRoomFor(write, new Write(client, weight))) {
            LOG.warn(
                    "Closing the HTTP connection from {}: it is slow to read, and unsent answers may take only {} bytes",
                    slow.getRemoteSocketAddress(),
                    maxBytes);
            slow.close();
        }
    }

    private synchronized List<EndPoint> makeRoomFor(CompletableFuture<?> end, Write write) {
        List<EndPoint> evicted = new ArrayList<>();
        while (!waiting.isEmpty() && bytes + write.bytes() > maxBytes) {
            var oldest = waiting.entrySet().iterator().next();
            evicted.add(oldest.getValue().client());
            remove(oldest.getKey());
        }
        waiting.put(end, write);
        bytes += write.bytes();
        return evicted;
    }

    synchronized void remove(CompletableFuture<?> end) {
        Write write = waiting.remove(end);
        bytes -= write == null ? 0 : write.bytes();
    }
}
