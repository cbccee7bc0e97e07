package dev.weir.broker.net;

import dev.weir.broker.api.ResponseBudget;
import dev.weir.log.loop.Loop;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.FileRegion;
import io.netty.channel.MessageSizeEstimator;
import io.netty.util.ReferenceCounted;

/** Sends one connection's responses, and counts what its client has not yet taken. */
final class ResponseQueue {
    /** Netty counts a file region as nothing, though it pins a file that may have been deleted. */
    private static final MessageSizeEstimator SIZES =
            () -> part -> part instanceof FileRegion region ? (int) region.count() : ((ByteBuf) part).readableBytes();

    /** Counting a part costs a promise, so only one is counted in each run of small parts of this total. */
    private static final int COUNTED_BYTES = 4 * 1024;

    private final Channel channel;
    private final Loop loop;
    private final ResponseBudget budget;
    private final Runnable flush = this::flush;
    private final Runnable onDrained;
    private long countedBytes;
    private long uncountedBytes;
    private boolean awaitsDraining;
    private boolean flushScheduled;
    private long bytesSent;

    ResponseQueue(Channel channel, Loop loop, ResponseBudget budget, Runnable onDrained) {
        this.onDrained = onDrained;
        this.channel = channel;
        this.loop = loop;
        this.budget = budget;
        channel.config().setMessageSizeEstimator(SIZES);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures reach the pipeline's exceptionCaught.
    void send(ReferenceCounted part) {
        int bytes = SIZES.newHandle().size(part);
        uncountedBytes += bytes;
        if (uncountedBytes < COUNTED_BYTES) {
            channel.write(part, channel.voidPromise());
        } else {
            long run = uncountedBytes;
            uncountedBytes = 0;
            countedBytes += run;
            int buffered = (int) (part instanceof ByteBuf ? run : run - bytes);
            budget.acquire(buffered);
            channel.write(part)
                    .addListener(written -> {
                        budget.release(buffered);
                        bytesSent += run;
                        countedBytes -= run;
                        if (countedBytes == 0 && awaitsDraining) {
                            awaitsDraining = false;
                            onDrained.run();
                        }
                    })
                    .addListener(ChannelFutureListener.FIRE_EXCEPTION_ON_FAILURE);
        }
        if (!flushScheduled) {
            // One system call then covers all the responses of this turn.
            flushScheduled = true;
            loop.execute(flush);
        }
    }

    private void flush() {
        flushScheduled = false;
        channel.flush();
    }

    /** Whether the client must read before it is given more. It may be far behind only while memory is plentiful. */
    boolean isBackedUp() {
        boolean backedUp = !channel.isWritable() || (countedBytes > 0 && budget.availableBytes() == 0);
        awaitsDraining |= backedUp;
        return backedUp;
    }

    long bytesSent() {
        return bytesSent;
    }
}
