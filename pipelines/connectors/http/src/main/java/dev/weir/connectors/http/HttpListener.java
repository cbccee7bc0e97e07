package dev.weir.connectors.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.CookieCompliance;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.NetworkConnectionLimit;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** One port, and the endpoints on it. A request that waits holds no thread. */
final class HttpListener {
    /** Together these bound the memory that requests take before their bodies. Further connections wait. */
    private static final int MAX_CONNECTIONS = 4096;

    private static final int MAX_HEADER_BYTES = 64 << 10;

    interface Endpoint {
        /** The path is decoded, and the parameters are those in it. */
        CompletableFuture<HttpReply> answer(Request request, String path, Map<String, String> parameters);
    }

    private final Map<RequestPath, Endpoint> endpoints = new ConcurrentSkipListMap<>(RequestPath.MOST_SPECIFIC_FIRST);
    private final GracefulHandler unanswered = new GracefulHandler(new Router());
    private final Server server;

    HttpListener(InetSocketAddress address) {
        var threads = new QueuedThreadPool(32, 2);
        threads.setName("weir-http");
        server = new Server(threads);
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(MAX_HEADER_BYTES);
        http.setMaxResponseHeaderSize(MAX_HEADER_BYTES);
        // Or a common value would arrive in the spelling that Jetty has cached.
        http.setHeaderCacheCaseSensitive(true);
        // Jetty's stricter modes guard files and servlets. Here a path is only matched, as it was sent.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setRequestCookieCompliance(CookieCompliance.RFC6265_LEGACY);
        var connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(http));
        connector.setHost(address.getHostString());
        connector.setPort(address.getPort());
        connector.setAcceptQueueSize(1024);
        server.addConnector(connector);
        server.addBean(new NetworkConnectionLimit(MAX_CONNECTIONS, server));
        server.setHandler(unanswered);
        server.setErrorHandler((request, response, done) -> {
            HttpReply.refusal(response.getStatus(), HttpStatus.getMessage(response.getStatus()))
                    .send(response, done);
            return true;
        });
    }

    /** {@code place} is how the config spells the address */
    void start(String place) throws IOException {
        try {
            server.start();
        } catch (Exception failure) {
            LifeCycle.stop(server);
            Throwable cause = requireNonNullElse(failure.getCause(), failure);
            throw new IOException(
                    "cannot listen on " + place + ": " + requireNonNullElse(cause.getMessage(), "unknown host"));
        }
    }

    /** False if the path has an endpoint already. */
    boolean add(RequestPath path, Endpoint endpoint) {
        return endpoints.putIfAbsent(path, endpoint) == null;
    }

    /** Returns whether any endpoint is left. */
    boolean remove(RequestPath path, Endpoint endpoint) {
        endpoints.remove(path, endpoint);
        return !endpoints.isEmpty();
    }

    /** Lets the last answers out first. */
    void stop() {
        unanswered.shutdown().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
        LifeCycle.stop(server);
    }

    private CompletableFuture<HttpReply> answer(Request request) {
        String path = HttpUrl.unescape(requireNonNullElse(request.getHttpURI().getPath(), ""));
        if ((path + "/").contains("/../")) {
            // As a parameter it could lead an output's path out of its directory.
            return CompletableFuture.completedFuture(HttpReply.refusal(400, "Bad request: the path has a .. segment"));
        } else if (request.getHttpURI().getPathQuery().indexOf('\uFFFD') >= 0) {
            // Jetty has put this character in their place, so they are lost.
            return CompletableFuture.completedFuture(
                    HttpReply.refusal(400, "Bad request: bytes of the URL that are not UTF-8 must be escaped as %XX"));
        }
        for (Map.Entry<RequestPath, Endpoint> endpoint : endpoints.entrySet()) {
            Map<String, String> parameters = endpoint.getKey().match(path);
            if (parameters != null) {
                return endpoint.getValue().answer(request, path, parameters);
            }
        }
        return CompletableFuture.completedFuture(HttpReply.refusal(404, "Not found"));
    }

    private final class Router extends Handler.Abstract {
        @Override
        public boolean handle(Request request, Response response, Callback done) {
            // The endpoint decides how long a request may wait. A sender that stalls still times out.
            request.addIdleTimeoutListener(timeout -> false);
            var unused = answer(request)
                    .thenAccept(reply -> reply.send(response, done))
                    .exceptionally(failure -> {
                        done.failed(failure.getCause());
                        return null;
                    });
            return true;
        }
    }
}
