package dev.weir.connectors.http;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** The process's HTTP ports. Everything that serves on one address shares its listener, which ends with the last. */
public final class HttpListeners {
    private static final int MAX_REQUESTS_AT_ONCE = 256;
    private static final Map<InetSocketAddress, Listener> BY_ADDRESS = new HashMap<>();

    private HttpListeners() {}

    /** Serves the paths that begin with the prefix, until the result is closed. */
    public static synchronized Closeable serve(InetSocketAddress named, String prefix, HttpHandler handler)
            throws IOException {
        InetSocketAddress address = new InetSocketAddress(named.getHostString(), named.getPort());
        String place = named.getHostString() + ":" + named.getPort();
        Listener listener = BY_ADDRESS.get(address);
        if (listener == null) {
            try {
                listener = Listener.on(address);
            } catch (IOException failure) {
                throw new IOException("cannot listen on " + place + ": " + failure.getMessage());
            }
            BY_ADDRESS.put(address, listener);
        }
        if (!listener.prefixes().add(prefix)) {
            throw new IOException("the path " + prefix + " is already served on " + place);
        }
        listener.server().createContext(prefix, handler);
        return () -> withdraw(address, prefix);
    }

    private static synchronized void withdraw(InetSocketAddress address, String prefix) {
        Listener listener = BY_ADDRESS.get(address);
        if (listener != null && listener.prefixes().remove(prefix)) {
            listener.server().removeContext(prefix);
            if (listener.prefixes().isEmpty()) {
                BY_ADDRESS.remove(address);
                listener.stop();
            }
        }
    }

    private record Listener(HttpServer server, ThreadPoolExecutor threads, Set<String> prefixes) {
        static Listener on(InetSocketAddress address) throws IOException {
            HttpServer server = HttpServer.create(address, 0);
            // With every thread busy the accepting thread serves too, which stops it from accepting more.
            ThreadPoolExecutor threads = new ThreadPoolExecutor(
                    0,
                    MAX_REQUESTS_AT_ONCE,
                    1,
                    TimeUnit.MINUTES,
                    new SynchronousQueue<>(),
                    new ThreadPoolExecutor.CallerRunsPolicy());
            server.setExecutor(threads);
            server.start();
            return new Listener(server, threads, new HashSet<>());
        }

        void stop() {
            threads.shutdown();
            try {
                // Lets the last answers out. The server's own delay always runs to its end on Java 17.
                threads.awaitTermination(1, TimeUnit.SECONDS);
            } catch (InterruptedException interrupted) {
                Thread.currentThread().interrupt();
            }
            server.stop(0);
        }
    }
}
