package dev.weir.connectors.socket;

import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.Scanners;
import dev.weir.connectors.tls.ListenerTls;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Listens on a socket, and reads each connection on a thread of its own. */
record SocketServerInput(Config config, Context context, Optional<ListenerTls> tls, Scanner scanner) implements Input {
    private static final int MAX_CONNECTIONS = 1024;
    private static final int LARGEST_DATAGRAM = 64 << 10;

    /** What waits here while the pipeline is busy is not lost. The system may grant less. */
    private static final int DATAGRAM_BACKLOG_BYTES = 8 << 20;

    private static final Field<String> NETWORK = SocketEndpoint.networkField("tcp", "tls", "udp", "unix");

    static final Component COMPONENT = Component.input(
            "socket_server",
            "Listens on a socket, and reads up to 1,024 connections at once, each in its order. Each UDP datagram is scanned by itself. **A socket cannot deliver again**, so a crash loses what was read and not yet written, and UDP also loses what arrives faster than it is written.",
            SocketEndpoint.block(
                    NETWORK,
                    Stream.concat(
                                    Stream.of(
                                            ListenerTls.FIELD,
                                            Field.unsupported("address_cache", "Name a port."),
                                            Field.tuning("tcp")),
                                    Scanners.FIELDS.stream())
                            .toList()),
            (config, context) -> new SocketServerInput(config, context, tlsOf(config), Scanners.of(config, context)));

    private static Optional<ListenerTls> tlsOf(Config config) throws IOException {
        return config.get(NETWORK).equals("tls")
                ? Optional.of(new ListenerTls(config.get(ListenerTls.FIELD)))
                : Optional.empty();
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        SocketAddress address = SocketEndpoint.of(config, NETWORK).resolve("0.0.0.0");
        if (config.get(NETWORK).equals("udp")) {
            receive(address, intake);
        } else if (address instanceof UnixDomainSocketAddress unix) {
            removeIfStale(unix);
            try (ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
                listener.bind(address, MAX_CONNECTIONS);
                try {
                    accept(listener, intake);
                } finally {
                    Files.deleteIfExists(unix.getPath());
                }
            }
        } else {
            try (ServerSocketChannel listener = ServerSocketChannel.open()) {
                accept(listener.bind(address, MAX_CONNECTIONS), intake);
            }
        }
    }

    /** A process that was killed leaves its socket's file behind. */
    private static void removeIfStale(UnixDomainSocketAddress address) throws IOException {
        Path file = address.getPath();
        if (Files.exists(file)
                && Files.readAttributes(file, BasicFileAttributes.class).isOther()) {
            try {
                SocketChannel.open(address).close();
            } catch (ConnectException nobodyListens) {
                Files.delete(file);
            }
        }
    }

    private void accept(ServerSocketChannel listener, Intake intake) throws IOException, InterruptedException {
        context.logger().info("Listening on {}", listener.getLocalAddress());
        intake.connected();
        AtomicBoolean explained = new AtomicBoolean();
        // A scanner's buffer may be twice as long as its content, and is copied once more.
        UnfinishedBytes unfinished = new UnfinishedBytes(context.byteBudget() / 4, () -> {
            if (!explained.getAndSet(true)) {
                context.logger()
                        .warn(
                                "Unfinished messages fill a quarter of pipeline.max_bytes, so long ones are read one at a time. This is logged once.");
            }
        });
        Semaphore free = new Semaphore(MAX_CONNECTIONS);
        Set<Thread> readers = ConcurrentHashMap.newKeySet();
        try {
            while (true) {
                free.acquire();
                SocketChannel connection = listener.accept();
                Thread reader = new Thread(
                        () -> {
                            try {
                                read(connection, unfinished, intake);
                            } finally {
                                readers.remove(Thread.currentThread());
                                free.release();
                            }
                        },
                        "weir-socket-server");
                reader.setDaemon(true);
                readers.add(reader);
                reader.start();
            }
        } finally {
            readers.forEach(Thread::interrupt);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    private void read(SocketChannel connection, UnfinishedBytes unfinished, Intake intake) {
        try (connection) {
            unfinished.scan(
                    scanner.forName(""),
                    SocketStreams.accepted(connection, tls).in(),
                    message -> intake.submit(List.of(message)));
        } catch (IOException failure) {
            if (!intake.isStopping()) {
                context.logger().warn("A connection is closed, because {}", context.describe(failure));
            }
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
        }
    }

    private void receive(SocketAddress address, Intake intake) throws IOException, InterruptedException {
        try (DatagramChannel channel = DatagramChannel.open()) {
            channel.setOption(StandardSocketOptions.SO_RCVBUF, DATAGRAM_BACKLOG_BYTES)
                    .bind(address);
            context.logger().info("Listening on {}", channel.getLocalAddress());
            intake.connected();
            ByteBuffer datagram = ByteBuffer.allocate(LARGEST_DATAGRAM);
            while (true) {
                channel.receive(datagram.clear());
                try {
                    scan(new ByteArrayInputStream(datagram.array(), 0, datagram.position()), intake);
                } catch (IOException malformed) {
                    context.logger().warn("A datagram cannot be read: {}", context.describe(malformed));
                }
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    private void scan(InputStream in, Intake intake) throws IOException, InterruptedException {
        scanner.forName("").scan(in, message -> intake.submit(List.of(message)));
    }
}
