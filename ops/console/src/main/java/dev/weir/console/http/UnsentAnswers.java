package dev.weir.console.http;

import static java.util.Objects.requireNonNullElse;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Bounds the memory of answers that clients are slow to take. Past the limit it closes the connections that have waited
 * longest, so clients that stall cannot keep others out. Owned by the server's event loop.
 */
final class UnsentAnswers {
    private static final Logger LOG = LoggerFactory.getLogger(UnsentAnswers.class);

    /** An answer that is not fully made also holds its report, whose size is not known. So only this many may wait. */
    private static final int MAX_UNFINISHED = 8;

    private final long maxBytes;

    /** The oldest is first. A connection has one write at a time. */
    private final Map<Channel, Long> waiting = new LinkedHashMap<>();

    private long bytes;

    UnsentAnswers(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    /** Counts a write until it ends. The newest is never closed, however large it is. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed close is final.
    void add(ChannelFuture write, long heldBytes, boolean unfinished) {
        if (write.isDone()) {
            return;
        }
        long weight = unfinished ? Math.max(heldBytes, maxBytes / MAX_UNFINISHED) : heldBytes;
        while (!waiting.isEmpty() && bytes + weight > maxBytes) {
            Channel oldest = waiting.keySet().iterator().next();
            remove(oldest);
            LOG.warn(
                    "Closing the HTTP connection from {}: it is slow to read, and unsent answers may take only {} bytes",
                    oldest.remoteAddress(),
                    maxBytes);
            // Below TLS, which would first wait to say goodbye.
            oldest.pipeline().firstContext().close();
        }
        waiting.put(write.channel(), weight);
        bytes += weight;
        write.addListener(ended -> remove(write.channel()));
    }

    private void remove(Channel channel) {
        bytes -= requireNonNullElse(waiting.remove(channel), 0L);
    }
}
