package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.KafkaListener;
import dev.weir.broker.shard.Shard;
import dev.weir.broker.shard.ShardGroup;
import dev.weir.broker.tls.PemContext;
import dev.weir.nodesettings.CertificateUsers;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The listening sockets. Each binds first and accepts later, so that early clients wait instead of being refused. */
public final class KafkaListeners implements AutoCloseable {
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(512 * 1024, 1024 * 1024);

    private final ShardGroup shards;
    private final NetworkMemory memory;
    private final Map<Shard, RequestBudget> budgets = new HashMap<>();
    private final ChannelGroup connections;
    private final ConnectionCount count = new ConnectionCount();
    private final List<Channel> sockets = new ArrayList<>();
    private volatile @Nullable ConnectionContext connectionContext;

    public KafkaListeners(ShardGroup shards, NetworkMemory memory) {
        this.shards = shards;
        this.memory = memory;
        shards.all().forEach(shard -> budgets.put(shard, new RequestBudget(memory.requestBytesPerShard())));
        connections = new DefaultChannelGroup(shards.group().next(), true);
    }

    public Socket bind(InetSocketAddress address) throws IOException {
        Initializer initializer = new Initializer();
        ChannelFuture bound = new ServerBootstrap()
                .group(shards.group())
                .channelFactory(shards.serverChannels())
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOCATOR, memory.allocator())
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(initializer)
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            // The native transport puts the failed call and its errno before the reason.
            String reason = String.valueOf(bound.cause().getMessage()).replaceFirst("^.*: ", "");
            throw new IOException(reason, bound.cause());
        }
        sockets.add(bound.channel());
        return new Socket((InetSocketAddress) bound.channel().localAddress(), initializer);
    }

    public int connectionCount() {
        return connections.size();
    }

    /** Closes each connection at once until {@link #serve}, so that its client goes on to another node. */
    public void rejectConnections() {
        accept();
    }

    private void accept() {
        sockets.forEach(socket -> socket.config().setAutoRead(true));
    }

    /** Call it once every socket has been described. */
    public void serve(ConnectionContext shared) {
        connectionContext = shared;
        accept();
    }

    /** Has the open connections take up new rules. */
    public void rulesChanged() {
        for (Channel channel : connections) {
            shards.of(channel.eventLoop()).execute(() -> {
                KafkaConnection connection = channel.pipeline().get(KafkaConnection.class);
                if (connection != null) {
                    connection.rulesChanged();
                }
            });
        }
    }

    @Override
    public void close() {
        sockets.forEach(socket -> socket.close().awaitUninterruptibly());
        connections.close().awaitUninterruptibly();
    }

    /** A bound socket. What it advertises may depend on the port that it got. */
    public static final class Socket {
        private final InetSocketAddress address;
        private final Initializer initializer;

        private Socket(InetSocketAddress address, Initializer initializer) {
            this.address = address;
            this.initializer = initializer;
        }

        public InetSocketAddress address() {
            return address;
        }

        public void describe(KafkaListener listener, @Nullable PemContext tls, CertificateUsers users) {
            initializer.users = users;
            initializer.listener = listener;
            initializer.tls = tls;
        }
    }

    private final class Initializer extends ChannelInitializer<SocketChannel> {
        volatile @Nullable KafkaListener listener;
        volatile @Nullable PemContext tls;
        volatile @Nullable CertificateUsers users;

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // Nothing is left to do if closing fails.
        protected void initChannel(SocketChannel channel) {
            ConnectionContext shared = connectionContext;
            Shard shard = shards.of(channel.eventLoop());
            InetSocketAddress client = channel.remoteAddress();
            if (shared == null
                    || client == null
                    || !count.admit(client.getAddress(), shared.rules().get(), shard.nowNanos())) {
                channel.close();
                return;
            }
            channel.closeFuture().addListener(closed -> count.onClosed(client.getAddress()));
            connections.add(channel);
            PemContext keys = tls;
            boolean sasl = shared.rules().get().requiresSasl();
            ClientLogin login = sasl || keys != null ? ClientLogin.pending() : ClientLogin.anonymous();
            KafkaConnection connection = new KafkaConnection(
                    channel, shard, requireNonNull(listener), login, requireNonNull(budgets.get(shard)), shared);
            if (keys == null) {
                connection.readInPlace();
            } else {
                TlsLayer.addTo(channel, keys, sasl ? subject -> {} : subject -> identify(subject, login, connection));
            }
            channel.pipeline().addLast(connection);
        }

        private void identify(Optional<String> subject, ClientLogin login, KafkaConnection connection) {
            if (subject.isEmpty()) {
                login.complete(ClientLogin.ANONYMOUS);
            } else {
                requireNonNull(users)
                        .userOf(subject.get())
                        .ifPresentOrElse(
                                login::complete,
                                () -> connection.closeWithReason(CertificateUsers.refusalOf(subject.get())));
            }
        }
    }
}
