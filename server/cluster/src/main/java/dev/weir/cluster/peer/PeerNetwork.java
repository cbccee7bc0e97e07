package dev.weir.cluster.peer;

import static java.util.Objects.requireNonNull;

import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;

/** A node's connections to its peers and theirs to it, and the calls that go over them. */
public final class PeerNetwork implements AutoCloseable {
    private final int self;
    private final Context context;
    private final Loop timers;
    private final Map<PeerCall, CallHandler> handlers = new ConcurrentHashMap<>();
    private final NavigableMap<Integer, Map<TrafficClass, OutboundPeerConnection>> links =
            new ConcurrentSkipListMap<>();
    private final Map<InboundPeerConnection, PeerHandshake> callers = new LinkedHashMap<>();

    /** The patience is how long a connection may be silent. */
    public PeerNetwork(
            int self, PeerTransport transport, Duration patience, Executor blocking, PeerAdmissionPolicy admission) {
        this.self = self;
        context = new Context(transport, blocking, admission, patience.toNanos());
        timers = transport.newDialer(TrafficClass.CONTROL).loop();
        serve(PeerCall.PING, (caller, request, responder) -> responder.reply(PeerPayload.EMPTY));
    }

    public int self() {
        return self;
    }

    public void serve(PeerCall call, CallHandler handler) {
        handlers.put(call, handler);
    }

    /** For each connection that another node makes. */
    public PeerTransport.Receiver accept() {
        return new InboundPeerConnection(context, handlers, callers);
    }

    /** The clock by which calls time out. */
    public long nowNanos() {
        return timers.nowNanos();
    }

    /** The action runs on a blocking thread, unless the future completes first or the transport stops. */
    @SuppressWarnings("FutureReturnValueIgnored") // Cancelling cannot fail.
    public void unlessDoneWithin(long millis, CompletableFuture<?> future, Runnable action) {
        if (!future.isDone()) {
            timers.run(() -> {
                Loop.Alarm alarm =
                        timers.schedule(millis, () -> context.blocking().execute(action));
                future.whenComplete((result, failure) -> timers.run(alarm::cancel));
            });
        }
    }

    /** Keeps connections to exactly these nodes. */
    public synchronized void connectTo(Map<Integer, Endpoint> addresses) {
        links.entrySet().removeIf(peer -> {
            boolean gone = !addresses.containsKey(peer.getKey());
            if (gone) {
                peer.getValue().values().forEach(OutboundPeerConnection::close);
            }
            return gone;
        });
        addresses.forEach((node, address) -> {
            if (node != self) {
                links.computeIfAbsent(node, unused -> linksTo(node, address))
                        .values()
                        .forEach(link -> link.moveTo(address));
            }
        });
    }

    private Map<TrafficClass, OutboundPeerConnection> linksTo(int node, Endpoint address) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = new EnumMap<>(TrafficClass.class);
        for (TrafficClass trafficClass : TrafficClass.values()) {
            byTrack.put(trafficClass, new OutboundPeerConnection(node, address, trafficClass, context));
        }
        return byTrack;
    }

    /** By rising id. */
    public List<Integer> peers() {
        return List.copyOf(links.keySet());
    }

    public boolean isConnected(int node) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = links.get(node);
        return node == self
                || (byTrack != null
                        && requireNonNull(byTrack.get(TrafficClass.CONTROL)).isLinked());
    }

    /** Whether the process that is connected now is the one that was at that time. */
    public boolean isConnectedSince(int node, long nanos) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = links.get(node);
        return byTrack != null
                && requireNonNull(byTrack.get(TrafficClass.CONTROL)).isLinkedSince(nanos);
    }

    /** Calls of one kind from one thread arrive in order. A node may call itself. */
    public void call(int node, PeerCall call, PeerPayload body, long timeoutMillis, PeerCallback answer) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = links.get(node);
        if (byTrack != null) {
            requireNonNull(byTrack.get(call.trafficClass)).call(call, body, timeoutMillis, answer);
        } else {
            LocalCall local = new LocalCall(this, context.blocking(), timeoutMillis, answer);
            if (node == self) {
                InboundPeerConnection.dispatch(handlers.get(call), self, LocalCall.bytesOf(body), local);
            } else {
                local.refuse("node " + node + " is unknown");
            }
        }
    }

    /** The future fails with a {@link PeerException}. */
    public CompletableFuture<ByteBuffer> call(int node, PeerCall call, PeerPayload body, long timeoutMillis) {
        CompletableFuture<ByteBuffer> future = new CompletableFuture<>();
        call(node, call, body, timeoutMillis, new PeerCallback() {
            @Override
            public void answered(ByteBuffer answer) {
                future.complete(answer);
            }

            @Override
            public void failed(PeerException failure) {
                future.completeExceptionally(failure);
            }
        });
        return future;
    }

    /** Fails the calls under way. Call it before the transport stops. */
    @Override
    public void close() {
        connectTo(Map.of());
    }

    /** What every connection of a node shares. */
    record Context(PeerTransport transport, Executor blocking, PeerAdmissionPolicy admission, long patienceNanos) {}
}
