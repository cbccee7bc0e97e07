package dev.weir.broker.shard;

import static java.util.Objects.requireNonNull;

import dev.weir.log.LaneId;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.EventExecutor;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** All the event loops, on epoll where it is present and on NIO elsewhere. */
public final class ShardGroup implements AutoCloseable {
    private static final int STOP_SECONDS = 10;

    private final boolean epoll = Epoll.isAvailable();
    private final EventLoopGroup group;
    private final List<Shard> shards = new ArrayList<>();
    private final Map<EventExecutor, Shard> byEventLoop = new HashMap<>();

    public ShardGroup(int count, InstantSource wallClock) {
        group = new MultiThreadIoEventLoopGroup(
                count,
                new DefaultThreadFactory("weir-shard"),
                epoll ? EpollIoHandler.newFactory() : NioIoHandler.newFactory());
        for (EventExecutor eventLoop : group) {
            Shard shard = new Shard((EventLoop) eventLoop, wallClock);
            shards.add(shard);
            byEventLoop.put(eventLoop, shard);
        }
    }

    public List<Shard> all() {
        return Collections.unmodifiableList(shards);
    }

    /** Lanes are numbered in sequence, so this spreads each kind of lane evenly. */
    public Shard ownerOf(LaneId lane) {
        return shards.get(lane.number() % shards.size());
    }

    public Shard of(EventLoop eventLoop) {
        return requireNonNull(byEventLoop.get(eventLoop));
    }

    public EventLoopGroup group() {
        return group;
    }

    public ChannelFactory<ServerChannel> serverChannels() {
        return epoll ? EpollServerSocketChannel::new : NioServerSocketChannel::new;
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, STOP_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
