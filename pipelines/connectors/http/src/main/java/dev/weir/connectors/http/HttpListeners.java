package dev.weir.connectors.http;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The process's HTTP ports. Everything that serves on one address shares its listener, which ends with the last. */
public final class HttpListeners {
    private static final Map<InetSocketAddress, HttpListener> BY_ADDRESS = new HashMap<>();

    private HttpListeners() {}

    /** Answers every request for the path, until the result is closed. */
    public static Closeable serve(InetSocketAddress address, String path, Supplier<HttpReply> page) throws IOException {
        return serve(
                address,
                new RequestPath(path),
                (request, decodedPath, parameters) -> CompletableFuture.completedFuture(page.get()));
    }

    static synchronized Closeable serve(InetSocketAddress named, RequestPath path, HttpListener.Endpoint endpoint)
            throws IOException {
        InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
        String place = named.getHostString() + ":" + named.getPort();
        HttpListener listener = BY_ADDRESS.get(address);
        if (listener == null) {
            listener = new HttpListener(address);
            // Before the port opens, so that the first request does not get 404.
            listener.add(path, endpoint);
            listener.start(place);
            BY_ADDRESS.put(address, listener);
        } else if (!listener.add(path, endpoint)) {
            throw new IOException("the path " + path + " is already served on " + place);
        }
        return () -> withdraw(address, path, endpoint);
    }

    private static synchronized void withdraw(
            InetSocketAddress address, RequestPath path, HttpListener.Endpoint endpoint) {
        HttpListener listener = BY_ADDRESS.get(address);
        if (listener != null && !listener.remove(path, endpoint)) {
            BY_ADDRESS.remove(address);
            listener.stop();
        }
    }
}
