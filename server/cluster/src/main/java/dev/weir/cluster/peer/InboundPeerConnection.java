package dev.weir.cluster.peer;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One incoming connection. */
final class InboundPeerConnection extends PeerFrames.Reader {
    private static final Logger LOG = LoggerFactory.getLogger(InboundPeerConnection.class);

    private final PeerAdmissionPolicy admission;
    private final Map<PeerCall, CallHandler> handlers;
    private final Map<InboundPeerConnection, PeerHandshake> linked;
    private @Nullable PeerHandshake hello;

    /** The map holds every connection of the node whose hello was accepted. */
    InboundPeerConnection(
            PeerAdmissionPolicy admission,
            Map<PeerCall, CallHandler> handlers,
            Map<InboundPeerConnection, PeerHandshake> linked) {
        this.admission = admission;
        this.handlers = handlers;
        this.linked = linked;
    }

    @Override
    boolean isTrusted() {
        return hello != null;
    }

    @Override
    void received(ChannelHandlerContext context, byte kind, long number, ByteBuffer body) {
        PeerCall call = PeerCall.of(kind);
        Reply reply = new Reply(context.channel(), number);
        if (hello != null) {
            dispatch(call == null ? null : handlers.get(call), hello.node(), body, reply);
        } else if (call == PeerCall.HELLO) {
            reply.reply(greet(PeerHandshake.decode(body)).encode());
        } else {
            var unused = context.close();
        }
    }

    private HandshakeResult greet(PeerHandshake caller) {
        synchronized (linked) {
            PeerHandshake rival = linked.values().stream()
                    .filter(other -> other.node() == caller.node() && other.run() != caller.run())
                    .findAny()
                    .orElse(null);
            HandshakeResult verdict = admission.judge(caller, rival);
            if (verdict.kind() == HandshakeResult.Kind.LINK) {
                hello = caller;
                linked.put(this, caller);
            }
            return verdict;
        }
    }

    /** A handler that throws may have acted, so its caller is left to time out. */
    static void dispatch(@Nullable CallHandler handler, int caller, ByteBuffer body, CallHandler.Responder responder) {
        if (handler == null) {
            responder.refuse("the node does not serve this call");
            return;
        }
        try {
            handler.handle(caller, body, responder);
        } catch (IOException | RuntimeException failure) {
            LOG.error("A call from node {} failed", caller, failure);
        }
    }

    @Override
    public void channelInactive(ChannelHandlerContext context) throws Exception {
        synchronized (linked) {
            linked.remove(this);
        }
        super.channelInactive(context);
    }

    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
        LOG.debug("Closing the peer connection from {}", context.channel().remoteAddress(), cause);
        var unused = context.close();
    }

    private record Reply(Channel channel, long number) implements CallHandler.Responder {
        @Override
        public void reply(PeerPayload answer) {
            send(PeerFrames.REPLY, answer);
        }

        @Override
        public void refuse(String reason) {
            send(PeerFrames.REFUSAL, PeerFrames.text(reason));
        }

        private void send(byte kind, PeerPayload body) {
            if (channel.isActive()) {
                var unused = channel.writeAndFlush(
                        PeerFrames.encode(channel.alloc(), kind, number, body), channel.voidPromise());
            }
        }
    }
}
