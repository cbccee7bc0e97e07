package dev.weir.bench.bare;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Checkout;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.ChannelOption;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.socket.SocketChannel;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Appends each Produce request to one file and acknowledges it. It checks nothing, indexes nothing and never syncs. */
public final class BareServer {
    public static final String FILE = "requests";

    private BareServer() {}

    /** In a process of its own, not yet started. Every topic exists, with this many partitions. */
    public static BrokerProcess prepare(Path directory, int partitions) {
        int port = Ports.free();
        Program program = Program.of(Checkout.java(), "-cp", System.getProperty("java.class.path"))
                .with(
                        BareServer.class.getName(),
                        "" + port,
                        "" + partitions,
                        directory.resolve(FILE).toString());
        return new BrokerProcess(program, port, directory.resolve("bare.log"));
    }

    public static void main(String[] args) throws IOException, InterruptedException {
        int port = Integer.parseInt(args[0]);
        var answers = new BareResponses(port, Integer.parseInt(args[1]));
        try (var file = FileChannel.open(Path.of(args[2]), StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
            new ServerBootstrap()
                    .group(new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory()))
                    .channel(EpollServerSocketChannel.class)
                    .childOption(ChannelOption.TCP_NODELAY, true)
                    .childHandler(new ChannelInitializer<SocketChannel>() {
                        @Override
                        protected void initChannel(SocketChannel channel) {
                            channel.pipeline().addLast(new BareConnection(answers, file));
                        }
                    })
                    .bind(Ports.LOOPBACK, port)
                    .sync()
                    .channel()
                    .closeFuture()
                    .sync();
        }
    }
}
