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
final class Outbox {
    /** Netty counts a file region as nothing, though it pins a file that may have been deleted. */
    private static final MessageSizeEstimator SIZES =
            () -> part -> part instanceof FileRegion region ? (int) region.count() : ((ByteBuf) part).readableBytes();

    /** Smaller parts are bounded well enough by the channel's own high-water mark. */
    private static final int COUNTED_BYTES = 4 * 1024;

    private final Channel channel;
    private final Loop loop;
    private final ResponseBudget budget;
    private final Runnable flush = this::flush;
    private boolean flushScheduled;
    private long bytesSent;

    Outbox(Channel channel, Loop loop, ResponseBudget budget) {
        this.channel = channel;
        this.loop = loop;
        this.budget = budget;
        channel.config().setMessageSizeEstimator(SIZES);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Failures reach the pipeline's exceptionCaught.
    void send(ReferenceCounted part) {
        int bytes = SIZES.newHandle().size(part);
        if (bytes < COUNTED_BYTES) {
            bytesSent += bytes;
            channel.write(part, channel.voidPromise());
        } else {
            int buffered = part instanceof ByteBuf ? bytes : 0;
            budget.take(buffered);
            channel.write(part)
                    .addListener(written -> {
                        budget.giveBack(buffered);
                        bytesSent += bytes;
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

    long bytesSent() {
        return bytesSent;
    }
}
