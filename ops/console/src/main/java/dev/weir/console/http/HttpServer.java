package dev.weir.console.http;

import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpObjectAggregator;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.flow.FlowControlHandler;
import io.netty.handler.timeout.IdleStateHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves a socket that is already bound. Connections, workers, their queue and unsent answers are all bounded. */
public final class HttpServer implements AutoCloseable {
    private static final int MAX_CONNECTIONS = 256;
    private static final int MAX_BODY_BYTES = 64 * 1024;

    private static final int MAX_HEADER_BYTES = 8 * 1024;

    /** Longer than the usual time between scrapes, so that Prometheus keeps its connection. */
    private static final int IDLE_SECONDS = 90;

    private final EventLoopGroup loop =
            new MultiThreadIoEventLoopGroup(1, new DefaultThreadFactory("weir-http", true), NioIoHandler.newFactory());
    private final RequestWorkers workers = new RequestWorkers(MAX_CONNECTIONS);

    public HttpServer(
            ServerSocketChannel socket, Function<String, @Nullable ConsoleRoute> routes, AccessPolicy protection) {
        this(socket, routes, protection, Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 16));
    }

    HttpServer(
            ServerSocketChannel socket,
            Function<String, @Nullable ConsoleRoute> routes,
            AccessPolicy protection,
            long maxUnsentBytes) {
        UnsentAnswers unsent = new UnsentAnswers(maxUnsentBytes);

        ChannelGroup connections = new DefaultChannelGroup(loop.next());
        ChannelFactory<ServerChannel> adopt = () -> new NioServerSocketChannel(socket);
        new ServerBootstrap()
                .group(loop)
                .channelFactory(adopt)
                // One request at a time, which keeps answers in order and bounds what a connection holds.
                .childOption(ChannelOption.AUTO_READ, false)
                .childHandler(new ChannelInitializer<>() {
                    @Override
                    @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
                    protected void initChannel(Channel channel) {
                        if (connections.size() >= MAX_CONNECTIONS) {
                            channel.close();
                            return;
                        }
                        connections.add(channel);
                        protection
                                .tls()
                                .ifPresent(keys ->
                                        channel.pipeline().addLast(keys.get().newHandler(channel.alloc())));
                        channel.pipeline()
                                .addLast(new IdleStateHandler(true, 0, 0, IDLE_SECONDS, TimeUnit.SECONDS))
                                .addLast(
                                        new HttpServerCodec(new HttpDecoderConfig().setMaxHeaderSize(MAX_HEADER_BYTES)),
                                        new HttpObjectAggregator(MAX_BODY_BYTES))
                                .addLast(
                                        new FlowControlHandler(),
                                        new HttpConnection(routes, protection, workers, unsent));
                    }
                })
                .register()
                .syncUninterruptibly();
    }

    @Override
    public void close() {
        workers.stop();
        loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
