package dev.weir.connectors.http;

import dev.weir.http.HttpRouter;
import dev.weir.http.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A port whose server starts when a client connects. Starting it takes a quarter of a short run, which nobody asks for its metrics. */
final class OnDemandServer implements Closeable {
    private static final HttpServer.Limits LIMITS = new HttpServer.Limits(
            4096, 64 << 10, Duration.ofSeconds(30), Runtime.getRuntime().maxMemory() / 4);

    private final ServerSocketChannel socket;
    private final HttpRouter router;
    private final Selector firstClient = Selector.open();
    private @Nullable HttpServer server;

    OnDemandServer(ServerSocketChannel socket, HttpRouter router) throws IOException {
        this.socket = socket;
        this.router = router;
        socket.register(firstClient, SelectionKey.OP_ACCEPT);
        Thread thread = new Thread(this::startForFirstClient, "weir-http-start");
        thread.setDaemon(true);
        thread.start();
    }

    /** Does nothing if it has been started or closed. */
    synchronized void start() throws IOException {
        if (firstClient.isOpen()) {
            firstClient.close();
            server = new HttpServer(socket, Optional.empty(), LIMITS, router);
        }
    }

    /** Returns once the port is free. */
    @Override
    public synchronized void close() throws IOException {
        firstClient.close();
        if (server != null) {
            server.close();
        }
        socket.close();
    }

    private void startForFirstClient() {
        try {
            firstClient.select();
            start();
        } catch (ClosedSelectorException startedOrClosed) {
            // Nothing is left to wait for.
        } catch (IOException | RuntimeException failure) {
            LoggerFactory.getLogger(OnDemandServer.class).error("Cannot serve HTTP", failure);
        }
    }
}
