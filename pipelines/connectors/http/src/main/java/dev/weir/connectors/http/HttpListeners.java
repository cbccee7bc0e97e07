package dev.weir.connectors.http;

import static java.util.Objects.requireNonNull;

import dev.weir.http.HttpEndpoint;
import dev.weir.http.HttpPort;
import dev.weir.http.HttpReply;
import dev.weir.http.HttpRouter;
import dev.weir.http.RequestPath;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The ports of the process's pipelines. Everything that serves on one address shares its server, which ends with the last. */
public final class HttpListeners {
    private static final Map<InetSocketAddress, Listener> BY_ADDRESS = new HashMap<>();

    private record Listener(HttpRouter router, OnDemandServer server) {}

    private HttpListeners() {}

    /** Answers every request for the path, until the result is closed. */
    public static Closeable serve(InetSocketAddress address, String path, Supplier<HttpReply> page) throws IOException {
        return route(
                address,
                HttpRouter.ANY_METHOD,
                new RequestPath(path),
                (request, decodedPath, parameters) -> CompletableFuture.completedFuture(page.get()));
    }

    /** For an input, whose first request should not wait for the server to start. */
    static synchronized Closeable serve(
            InetSocketAddress named, List<String> methods, RequestPath path, HttpEndpoint endpoint) throws IOException {
        Closeable route = route(named, methods, path, endpoint);
        try {
            requireNonNull(BY_ADDRESS.get(resolved(named))).server().start();
            return route;
        } catch (IOException | RuntimeException failure) {
            route.close();
            throw failure;
        }
    }

    private static InetSocketAddress resolved(InetSocketAddress named) {
        return new InetSocketAddress(named.getHostString(), named.getPort());
    }

    private static synchronized Closeable route(
            InetSocketAddress named, List<String> methods, RequestPath path, HttpEndpoint endpoint) throws IOException {
        InetSocketAddress address = resolved(named);
        String place = named.getHostString() + ":" + named.getPort();
        Listener listener = BY_ADDRESS.get(address);
        if (listener == null) {
            HttpRouter router = new HttpRouter(HttpUrl::unescape, "Not found");
            // Before the port opens, so that the first request does not get 404.
            router.add(methods, path, endpoint);
            try {
                var socket = HttpPort.bind(named.getHostString(), named.getPort());
                BY_ADDRESS.put(address, new Listener(router, new OnDemandServer(socket, router)));
            } catch (IOException failure) {
                throw new IOException("cannot listen on " + place + ": " + failure.getMessage());
            }
        } else if (!listener.router().add(methods, path, endpoint)) {
            throw new IOException("the path " + path + " is already served on " + place);
        }
        return () -> withdraw(address, path, endpoint);
    }

    private static synchronized void withdraw(InetSocketAddress address, RequestPath path, HttpEndpoint endpoint)
            throws IOException {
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
