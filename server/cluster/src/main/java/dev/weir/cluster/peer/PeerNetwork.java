package dev.weir.cluster.peer;

import static java.util.Objects.requireNonNull;

import dev.weir.nodesettings.Endpoint;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A node's connections to its peers and theirs to it. They have threads of their own, since Raft may block on them. */
public final class PeerNetwork implements AutoCloseable {
    private static final int STOP_SECONDS = 5;
    private static final int MAX_READ_BYTES = 1024 * 1024;

    private final int self;
    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup control = group(1, "weir-peer-control");
    private final EventLoopGroup data;
    private final PeerClientContext peerClientContext;
    private final Map<PeerCall, CallHandler> handlers = new ConcurrentHashMap<>();
    private final Map<Integer, Map<TrafficClass, OutboundPeerConnection>> links = new ConcurrentHashMap<>();

    public PeerNetwork(
            int self,
            int threads,
            Duration patience,
            Executor blocking,
            PeerAdmissionPolicy admission,
            @Nullable PeerTls tls) {
        this.self = self;
        data = group(threads, "weir-peer");
        ByteBufAllocator allocator = new PooledByteBufAllocator(
                true,
                0,
                threads,
                PooledByteBufAllocator.defaultPageSize(),
                PooledByteBufAllocator.defaultMaxOrder(),
                0,
                0,
                false);
        ChannelFactory<Channel> channels = epoll ? EpollSocketChannel::new : NioSocketChannel::new;
        Bootstrap bootstrap = new Bootstrap()
                .channelFactory(channels)
                .option(ChannelOption.ALLOCATOR, allocator)
                .disableResolver();
        peerClientContext = new PeerClientContext(bootstrap, allocator, blocking, admission, patience.toNanos(), tls);
        serve(PeerCall.PING, (caller, request, responder) -> responder.reply(PeerPayload.EMPTY));
    }

    private EventLoopGroup group(int threads, String name) {
        return new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory(name, true),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    public int self() {
        return self;
    }

    public void serve(PeerCall call, CallHandler handler) {
        handlers.put(call, handler);
    }

    public void listen(InetSocketAddress address) throws IOException {
        Map<InboundPeerConnection, PeerHandshake> linked = new HashMap<>();
        ChannelFactory<ServerChannel> channels = epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
        ChannelFuture bound = new ServerBootstrap()
                .group(control, data)
                .channelFactory(channels)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, peerClientContext.allocator())
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(512, 4096, MAX_READ_BYTES))
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        peerClientContext.prepareIncoming(
                                channel, new InboundPeerConnection(peerClientContext.admission(), handlers, linked));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(bound.cause().getMessage(), bound.cause());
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
            byTrack.put(
                    trafficClass,
                    new OutboundPeerConnection(
                            node,
                            address,
                            (trafficClass == TrafficClass.CONTROL ? control : data).next(),
                            peerClientContext));
        }
        return byTrack;
    }

    public Set<Integer> peers() {
        return Set.copyOf(links.keySet());
    }

    public boolean isConnected(int node) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = links.get(node);
        return node == self
                || (byTrack != null
                        && requireNonNull(byTrack.get(TrafficClass.CONTROL)).isLinked());
    }

    /** Calls of one kind from one thread arrive in order. A node may call itself. */
    public void call(int node, PeerCall call, PeerPayload body, long timeoutMillis, PeerCallback answer) {
        Map<TrafficClass, OutboundPeerConnection> byTrack = links.get(node);
        if (byTrack != null) {
            requireNonNull(byTrack.get(call.trafficClass)).call(call, body, timeoutMillis, answer);
        } else {
            LocalCall local = new LocalCall(peerClientContext.resolver(), timeoutMillis, answer);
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

    @Override
    public void close() {
        connectTo(Map.of());
        List.of(control, data).stream()
                .map(group -> group.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS))
                .toList()
                .forEach(stopping -> stopping.awaitUninterruptibly());
        Optional.ofNullable(peerClientContext.tls()).ifPresent(PeerTls::close);
    }
}
