package dev.weir.cluster.peer;

import dev.weir.nodesettings.Endpoint;
import io.netty.bootstrap.Bootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What every {@link OutboundPeerConnection} of a node shares.
 *
 * @param patienceNanos how long a connection may be silent
 */
record PeerClientContext(
        Bootstrap bootstrap,
        ByteBufAllocator allocator,
        Executor resolver,
        PeerAdmissionPolicy admission,
        long patienceNanos,
        @Nullable PeerTls tls) {
    void prepareIncoming(Channel channel, PeerFrames.Reader reader) {
        channel.pipeline()
                .addLast(
                        new ReadTimeoutHandler(2 * patienceNanos, TimeUnit.NANOSECONDS),
                        new FlushConsolidationHandler(),
                        reader);
        if (tls != null) {
            tls.secureIncoming(channel);
        }
    }

    ChannelHandler outgoingTo(Endpoint peer, PeerFrames.Reader reader) {
        return new ChannelInitializer<Channel>() {
            @Override
            protected void initChannel(Channel channel) {
                channel.pipeline().addLast(new FlushConsolidationHandler(), reader);
                if (tls != null) {
                    tls.secureOutgoing(channel, peer);
                }
            }
        };
    }
}
