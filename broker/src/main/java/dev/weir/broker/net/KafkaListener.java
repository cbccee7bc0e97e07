package dev.weir.broker.net;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.api.HandlerTable;
import dev.weir.broker.shard.Shard;
import dev.weir.broker.shard.Shards;
import dev.weir.broker.stats.RequestStats;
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
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The listening socket. It binds first and accepts later, so that early clients wait instead of being refused. */
public final class KafkaListener implements AutoCloseable {
    private static final WriteBufferWaterMark UNSENT_BYTES = new WriteBufferWaterMark(512 * 1024, 1024 * 1024);

    private final Shards shards;
    private final NetworkMemory memory;
    private final RequestStats requests;
    private final Map<Shard, RequestBudget> budgets = new HashMap<>();
    private final ChannelGroup connections;
    private final Channel socket;
    private volatile @Nullable HandlerTable handlers;

    public KafkaListener(InetSocketAddress address, Shards shards, NetworkMemory memory, RequestStats requests)
            throws IOException {
        this.requests = requests;
        this.shards = shards;
        this.memory = memory;
        shards.all().forEach(shard -> budgets.put(shard, new RequestBudget(memory.requestBytesPerShard())));
        connections = new DefaultChannelGroup(shards.group().next(), true);
        ChannelFuture bound = new ServerBootstrap()
                .group(shards.group())
                .channelFactory(shards.serverChannels())
                .option(ChannelOption.SO_REUSEADDR, true)
                .option(ChannelOption.AUTO_READ, false)
                .childOption(ChannelOption.TCP_NODELAY, true)
                .childOption(ChannelOption.SO_KEEPALIVE, true)
                .childOption(ChannelOption.ALLOCATOR, memory.allocator())
                .childOption(ChannelOption.WRITE_BUFFER_WATER_MARK, UNSENT_BYTES)
                .childHandler(new Initializer())
                .bind(address)
                .awaitUninterruptibly();
        if (!bound.isSuccess()) {
            // The native transport puts the failed call and its errno before the reason.
            String reason = String.valueOf(bound.cause().getMessage()).replaceFirst("^.*: ", "");
            throw new IOException(reason, bound.cause());
        }
        socket = bound.channel();
    }

    public InetSocketAddress address() {
        return (InetSocketAddress) socket.localAddress();
    }

    public int connectionCount() {
        return connections.size();
    }

    public void serve(HandlerTable table) {
        handlers = table;
        socket.config().setAutoRead(true);
    }

    @Override
    public void close() {
        socket.close().awaitUninterruptibly();
        connections.close().awaitUninterruptibly();
    }

    private final class Initializer extends ChannelInitializer<SocketChannel> {
        @Override
        protected void initChannel(SocketChannel channel) {
            Shard shard = shards.of(channel.eventLoop());
            RequestBudget budget = requireNonNull(budgets.get(shard));
            connections.add(channel);
            channel.pipeline()
                    .addLast(new Connection(channel, shard, requireNonNull(handlers), budget, memory, requests));
        }
    }
}
