package dev.weir.cluster.peer;

import static java.util.Objects.requireNonNullElse;

import com.alipay.sofa.jraft.rpc.Connection;
import dev.weir.broker.shard.Shard;
import dev.weir.broker.tls.TlsFailures;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.Endpoint;
import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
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
import io.netty.handler.codec.ByteToMessageDecoder;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** Peers' connections over TCP, with or without TLS. They have threads of their own, since Raft may block on them. */
public final class NettyTransport implements PeerTransport, AutoCloseable {
    private static final int STOP_SECONDS = 5;
    private static final int MAX_READ_BYTES = 1024 * 1024;

    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup control = group(1, "weir-peer-control");
    private final EventLoopGroup data;
    private final ByteBufAllocator allocator;
    private final Duration patience;
    private final Executor resolver;
    private final @Nullable PeerTls tls;

    /** The patience is how long a connection may take to be made. An incoming one may be silent for twice that. */
    public NettyTransport(int threads, Duration patience, Executor resolver, @Nullable PeerTls tls) {
        this.patience = patience;
        this.resolver = resolver;
        this.tls = tls;
        data = group(threads, "weir-peer");
        allocator = new PooledByteBufAllocator(
                true,
                0,
                threads,
                PooledByteBufAllocator.defaultPageSize(),
                PooledByteBufAllocator.defaultMaxOrder(),
                0,
                0,
                false);
    }

    private EventLoopGroup group(int threads, String name) {
        return new MultiThreadIoEventLoopGroup(
                threads,
                new DefaultThreadFactory(name, true),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
    }

    public void listen(InetSocketAddress address, Supplier<Receiver> receivers) throws IOException {
        ChannelFactory<ServerChannel> channels = epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
        ChannelFuture bound = new ServerBootstrap()
                .group(control, data)
                .channelFactory(channels)
                .option(ChannelOption.SO_REUSEADDR, true)
                .childOption(ChannelOption.ALLOCATOR, allocator)
                .childOption(
                        ChannelOption.RECVBUF_ALLOCATOR, new AdaptiveRecvByteBufAllocator(512, 4096, MAX_READ_BYTES))
                .childHandler(new ChannelInitializer<Channel>() {
                    @Override
                    protected void initChannel(Channel channel) {
                        Receiver receiver = receivers.get();
                        channel.pipeline()
                                .addLast(
                                        new ReadTimeoutHandler(2 * patience.toNanos(), TimeUnit.NANOSECONDS),
                                        new FlushConsolidationHandler(),
                                        new FrameDecoder(receiver));
                        if (tls != null) {
                            channel.pipeline().addFirst(tls.forIncoming(allocator));
                        }
                        receiver.connected(new ChannelConnection(channel));
                    }
                })
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            throw new IOException(bound.cause().getMessage(), bound.cause());
        }
    }

    @Override
    public Dialer newDialer(TrafficClass trafficClass) {
        return new TcpDialer((trafficClass == TrafficClass.CONTROL ? control : data).next());
    }

    @Override
    public ByteBuf allocate(int bytes) {
        return allocator.directBuffer(bytes);
    }

    @Override
    public void close() {
        Stream.of(control, data)
                .map(group -> group.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS))
                .toList()
                .forEach(stopping -> stopping.awaitUninterruptibly());
        Optional.ofNullable(tls).ifPresent(PeerTls::close);
    }

    private final class TcpDialer implements Dialer {
        private final EventLoop eventLoop;
        private final Loop loop;

        TcpDialer(EventLoop eventLoop) {
            this.eventLoop = eventLoop;
            loop = Shard.loopOf(eventLoop);
        }

        @Override
        public Loop loop() {
            return loop;
        }

        /** The name is resolved every time, since a node may come back elsewhere. */
        @Override
        public void dial(Endpoint address, Receiver receiver) {
            resolver.execute(() -> {
                InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
                loop.execute(() -> {
                    if (resolved.isUnresolved()) {
                        receiver.ended("the name " + address.host() + " does not resolve");
                    } else if (!eventLoop.isShuttingDown()) {
                        connect(address, resolved, receiver);
                    }
                });
            });
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The listener hears of a failure.
        private void connect(Endpoint address, InetSocketAddress resolved, Receiver receiver) {
            ChannelFactory<Channel> channels = epoll ? EpollSocketChannel::new : NioSocketChannel::new;
            FrameDecoder decoder = new FrameDecoder(receiver);
            ChannelFuture connecting = new Bootstrap()
                    .group(eventLoop)
                    .channelFactory(channels)
                    .option(ChannelOption.ALLOCATOR, allocator)
                    .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, Math.toIntExact(patience.toMillis()))
                    .disableResolver()
                    .handler(new ChannelInitializer<Channel>() {
                        @Override
                        protected void initChannel(Channel channel) {
                            channel.pipeline().addLast(new FlushConsolidationHandler(), decoder);
                            if (tls != null) {
                                channel.pipeline().addFirst(tls.forOutgoing(allocator, address));
                            }
                        }
                    })
                    .connect(resolved);
            connecting.addListener(done -> {
                if (!done.isSuccess()) {
                    decoder.end("nothing answers at " + address);
                } else if (!decoder.ended) {
                    receiver.connected(new ChannelConnection(connecting.channel()));
                }
            });
        }
    }

    private record ChannelConnection(Channel channel) implements Connection {
        @Override
        public void send(ByteBuf frame) {
            if (channel.isActive()) {
                var unused = channel.writeAndFlush(frame, channel.voidPromise());
            } else {
                frame.release();
            }
        }

        @Override
        public void close() {
            var unused = channel.close();
        }
    }

    private static final class FrameDecoder extends ByteToMessageDecoder {
        private final Receiver receiver;
        private boolean ended;

        FrameDecoder(Receiver receiver) {
            this.receiver = receiver;
        }

        @Override
        protected void decode(ChannelHandlerContext context, ByteBuf in, List<Object> out) throws IOException {
            if (ended) {
                in.skipBytes(in.readableBytes());
            } else {
                PeerFrames.decode(in, receiver);
            }
        }

        @Override
        public void channelInactive(ChannelHandlerContext context) throws Exception {
            super.channelInactive(context);
            end(null);
        }

        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable thrown) {
            Throwable cause = thrown instanceof SSLException ? thrown : requireNonNullElse(thrown.getCause(), thrown);
            end(
                    cause instanceof SSLException failure
                            ? TlsFailures.describe(failure)
                            : String.valueOf(cause.getMessage()));
            var unused = context.close();
        }

        void end(@Nullable String failure) {
            if (!ended) {
                ended = true;
                receiver.ended(failure);
            }
        }
    }
}
