package dev.weir.http;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import javax.net.ssl.SSLEngine;
import org.eclipse.jetty.http.CookieCompliance;
import org.eclipse.jetty.http.HttpException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.io.Connection;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.SslConnectionFactory;
import org.eclipse.jetty.server.handler.ErrorHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.Callback;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves a router on a socket that is already bound. A request that waits holds no thread. */
public final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);

    /**
     * Together these bound the memory that clients can take, apart from the bodies of their requests.
     *
     * @param connections further ones are closed
     * @param idle closes a connection that is silent for this long, unless it waits for an answer
     * @param unsentBytes of all replies that clients are slow to read
     */
    public record Limits(int connections, int headerBytes, Duration idle, long unsentBytes) {}

    private final Server server;
    private final ServerConnector connector;
    private final GracefulHandler unanswered;
    private final UnsentReplies unsent;

    /** {@code tls} is asked for each connection, so that it can follow a renewed certificate. Closing the server closes the socket. */
    public HttpServer(ServerSocketChannel socket, Optional<Supplier<SSLEngine>> tls, Limits limits, HttpRouter router)
            throws IOException {
        var threads = new QueuedThreadPool(32, 2);
        threads.setName("weir-http");
        threads.setDaemon(true);
        server = new Server(threads, new ScheduledExecutorScheduler("weir-http-timer", true), null);
        unsent = new UnsentReplies(limits.unsentBytes());
        unanswered = new GracefulHandler(new Routing(router));
        server.setHandler(unanswered);
        server.setErrorHandler((request, response, done) -> {
            new ReplySender(request, response, done, unsent).send(refusalBy(request, response.getStatus()));
            return true;
        });
        connector = new ServerConnector(server, 0, 1, new HttpConnectionFactory(configurationOf(limits)));
        tls.ifPresent(engines -> connector.addFirstConnectionFactory(tlsFrom(engines)));
        connector.setIdleTimeout(limits.idle().toMillis());
        connector.addEventListener(new Connection.Listener() {
            @Override
            public void onOpened(Connection connection) {
                if (connections() > limits.connections()) {
                    connection.getEndPoint().close();
                }
            }
        });
        connector.open(socket);
        server.addConnector(connector);
        LifeCycle.start(server);
    }

    int connections() {
        return connector.getConnectedEndPoints().size();
    }

    /** Lets the last answers out first. Returns once the port is free. */
    @Override
    public void close() {
        unanswered.shutdown().completeOnTimeout(null, 1, TimeUnit.SECONDS).join();
        LifeCycle.stop(server);
    }

    private static HttpConfiguration configurationOf(Limits limits) {
        var http = new HttpConfiguration();
        http.setSendServerVersion(false);
        http.setRequestHeaderSize(limits.headerBytes());
        http.setMaxResponseHeaderSize(limits.headerBytes());
        // Or a common value would arrive in the spelling that Jetty has cached.
        http.setHeaderCacheCaseSensitive(true);
        // Jetty's stricter modes guard files and servlets. Here a path is only matched, as it was sent.
        http.setUriCompliance(UriCompliance.UNSAFE);
        http.setRequestCookieCompliance(CookieCompliance.RFC6265_LEGACY);
        return http;
    }

    private static SslConnectionFactory tlsFrom(Supplier<SSLEngine> engines) {
        var factory = new SslConnectionFactory(
                new SslContextFactory.Server() {
                    @Override
                    public SSLEngine newSSLEngine() {
                        return engines.get();
                    }

                    @Override
                    public SSLEngine newSSLEngine(String host, int port) {
                        return engines.get();
                    }
                },
                "http/1.1");
        // It would refuse a Host that the certificate does not name, which is for the client to judge.
        factory.setEnsureSecureRequestCustomizer(false);
        return factory;
    }

    /** For a request that Jetty has refused itself. */
    private static HttpReply refusalBy(Request request, int status) {
        return request.getAttribute(ErrorHandler.ERROR_EXCEPTION) instanceof HttpException malformed
                        && (status == 400 || status == 505)
                ? HttpReply.line(
                        400,
                        "This port serves HTTP, and that was no valid request: "
                                + requireNonNullElse(malformed.getReason(), "it is malformed"))
                : HttpReply.line(status, HttpStatus.getMessage(status));
    }

    private static HttpReply replyTo(Throwable failure) {
        Throwable cause = requireNonNullElse(failure.getCause(), failure);
        if (cause instanceof HttpRefusal refusal) {
            return HttpReply.line(refusal.status(), String.valueOf(refusal.getMessage()));
        }
        LOG.error("Cannot answer an HTTP request", cause);
        return HttpReply.line(500, "The request failed: " + cause);
    }

    private final class Routing extends Handler.Abstract {
        private final HttpRouter router;

        Routing(HttpRouter router) {
            this.router = router;
        }

        @Override
        public boolean handle(Request request, Response response, Callback done) {
            // The endpoint decides how long a request may wait. A client that stalls still times out.
            request.addIdleTimeoutListener(timeout -> false);
            var unused = CompletableFuture.completedFuture(request)
                    .thenCompose(router::answer)
                    .exceptionally(HttpServer::replyTo)
                    .thenAccept(new ReplySender(request, response, done, unsent)::send);
            return true;
        }
    }
}
