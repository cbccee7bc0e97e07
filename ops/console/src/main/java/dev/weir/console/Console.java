package dev.weir.console;

import static java.util.Objects.requireNonNull;

import dev.weir.console.api.ConsoleApi;
import dev.weir.console.http.AccessPolicy;
import dev.weir.console.http.ConsoleServer;
import dev.weir.http.HttpPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves the web pages, their API, {@code /metrics} and health checks. It takes its port at once, but loads the server
 * only when the first client connects, so it adds next to nothing to a node's start.
 */
public final class Console implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Console.class);

    private static final int MAX_CONNECTIONS = 256;

    private final ServerSocketChannel socket;
    private final Selector firstClient;
    private final int port;
    private final HistorySampler historySampler;
    private @Nullable ConsoleServer server;
    private volatile @Nullable ConsoleApi api;

    private Console(ServerSocketChannel socket, ConsoleSource source) throws IOException {
        this.socket = socket;
        port = ((InetSocketAddress) socket.getLocalAddress()).getPort();
        firstClient = Selector.open();
        historySampler = new HistorySampler(source, this::dropUnused);
    }

    /** Port 0 picks a free one. The exception's message is a reason to show the user. */
    public static Console listen(String host, int port, ConsoleSource source, AccessPolicy policy) throws IOException {
        ServerSocketChannel socket = HttpPort.bind(host, port);
        Console console;
        try {

            console = new Console(socket, source);
        } catch (IOException | RuntimeException failure) {
            socket.close();
            throw failure;
        }
        Thread acceptor = new Thread(() -> console.serveWhenCalled(source, policy), "weir-http-start");
        acceptor.setDaemon(true);
        acceptor.start();
        console.historySampler.start();
        return console;
    }

    public int port() {
        return port;
    }

    private void serveWhenCalled(ConsoleSource source, AccessPolicy policy) {
        try {
            try (firstClient) {
                socket.register(firstClient, SelectionKey.OP_ACCEPT);
                firstClient.select();
            }
            synchronized (this) {
                if (socket.isOpen()) {
                    ConsoleApi created = new ConsoleApi(source, historySampler.recorder());
                    api = created;
                    server = new ConsoleServer(
                            socket,
                            new ConsoleRoutes(source, created).byPath(),
                            source.mountedApis(),
                            policy,
                            MAX_CONNECTIONS);
                }
            }
        } catch (IOException | ClosedSelectorException failure) {
            if (socket.isOpen()) {
                LOG.error("Cannot serve HTTP", failure);
            }
        }
    }

    private void dropUnused() {
        ConsoleApi used = api;
        if (used != null) {
            used.dropUnused();
        }
    }

    /** Returns once the port is free. */
    @Override
    public synchronized void close() {
        if (server != null) {
            server.close();
            requireNonNull(api).close();
        }
        historySampler.close();
        // A channel keeps its port until every selector has let go of it.
        try (firstClient) {
            socket.close();
        } catch (IOException failure) {
            LOG.warn("Cannot close the HTTP port", failure);
        }
    }
}
