package dev.weir.cluster.peer;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One incoming connection. */
final class InboundPeerConnection implements PeerTransport.Receiver {
    private static final Logger LOG = LoggerFactory.getLogger(InboundPeerConnection.class);

    private final PeerNetwork.Context context;
    private final Map<PeerCall, CallHandler> handlers;
    private final Map<InboundPeerConnection, PeerHandshake> linked;
    private PeerTransport.@Nullable Connection connection;
    private @Nullable PeerHandshake hello;

    /** The map holds every connection of the node whose hello was accepted. */
    InboundPeerConnection(
            PeerNetwork.Context context,
            Map<PeerCall, CallHandler> handlers,
            Map<InboundPeerConnection, PeerHandshake> linked) {
        this.context = context;
        this.handlers = handlers;
        this.linked = linked;
    }

    @Override
    public void connected(PeerTransport.Connection made) {
        connection = made;
    }

    @Override
    public boolean isTrusted() {
        return hello != null;
    }

    @Override
    public void received(byte kind, long number, ByteBuffer body) {
        PeerCall call = PeerCall.of(kind);
        Reply reply = new Reply(context.transport(), requireNonNull(connection), number);
        if (hello != null) {
            dispatch(call == null ? null : handlers.get(call), hello.node(), body, reply);
        } else if (call == PeerCall.HELLO) {
            reply.reply(handshake(PeerHandshake.decode(body)).encode());
        } else {
            connection.close();
        }
    }

    private HandshakeResult handshake(PeerHandshake caller) {
        synchronized (linked) {
            PeerHandshake rival = linked.values().stream()
                    .filter(other -> other.node() == caller.node() && other.run() != caller.run())
                    .findAny()
                    .orElse(null);
            HandshakeResult verdict = context.admission().admit(caller, rival);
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
    public void ended(@Nullable String failure) {
        synchronized (linked) {
            linked.remove(this);
        }
        if (failure != null) {
            LOG.debug("A peer's connection has failed: {}", failure);
        }
    }

    private record Reply(PeerTransport transport, PeerTransport.Connection connection, long number)
            implements CallHandler.Responder {
        @Override
        public void reply(PeerPayload answer) {
            send(PeerFrames.REPLY, answer);
        }

        @Override
        public void refuse(String reason) {
            send(PeerFrames.REFUSAL, PeerFrames.text(reason));
        }

        private void send(byte kind, PeerPayload body) {
            connection.send(PeerFrames.encode(transport, kind, number, body));
        }
    }
}
