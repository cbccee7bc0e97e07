package dev.weir.connectors.http;

import dev.weir.http.HttpEndpoint;
import dev.weir.http.HttpPort;
import dev.weir.http.HttpReply;
import dev.weir.http.HttpRouter;
import dev.weir.http.HttpServer;
import dev.weir.http.RequestPath;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The ports of the process's pipelines. Everything that serves on one address shares its server, which ends with the last. */
public final class HttpListeners {
    private static final HttpServer.Limits LIMITS = new HttpServer.Limits(
            4096, 64 << 10, Duration.ofSeconds(30), Runtime.getRuntime().maxMemory() / 4);
    private static final Map<InetSocketAddress, Listener> BY_ADDRESS = new HashMap<>();

    private record Listener(HttpRouter router, HttpServer server) {}

    private HttpListeners() {}

    /** Answers every request for the path, until the result is closed. */
    public static Closeable serve(InetSocketAddress address, String path, Supplier<HttpReply> page) throws IOException {
        return serve(
                address,
                HttpRouter.ANY_METHOD,
                new RequestPath(path),
                (request, decodedPath, parameters) -> CompletableFuture.completedFuture(page.get()));
    }

    static synchronized Closeable serve(
            InetSocketAddress named, List<String> methods, RequestPath path, HttpEndpoint endpoint) throws IOException {
        InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
        String place = named.getHostString() + ":" + named.getPort();
        Listener listener = BY_ADDRESS.get(address);
        if (listener == null) {
            HttpRouter router = new HttpRouter(HttpUrl::unescape, "Not found");
            // Before the port opens, so that the first request does not get 404.
            router.add(methods, path, endpoint);
            try {
                var socket = HttpPort.bind(named.getHostString(), named.getPort());
                BY_ADDRESS.put(address, new Listener(router, new HttpServer(socket, Optional.empty(), LIMITS, router)));
            } catch (IOException failure) {
                throw new IOException("cannot listen on " + place + ": " + failure.getMessage());
            }
        } else if (!listener.router().add(methods, path, endpoint)) {
            throw new IOException("the path " + path + " is already served on " + place);
        }
        return () -> withdraw(address, path, endpoint);
    }

    private static synchronized void withdraw(InetSocketAddress address, RequestPath path, HttpEndpoint endpoint) {
        Listener listener = BY_ADDRESS.get(address);
        if (listener != null) {
            listener.router().remove(path, endpoint);
            if (listener.router().isEmpty()) {
                BY_ADDRESS.remove(address);
                listener.server().close();
            }
        }
    }
}
