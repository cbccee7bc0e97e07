package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.socket.KeepAlive;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.net.SocketException;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SocketChannel;
import java.util.EnumSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.eclipse.jetty.client.BasicAuthentication;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.HttpProxy;
import org.eclipse.jetty.client.InputStreamResponseListener;
import org.eclipse.jetty.client.Origin;
import org.eclipse.jetty.client.ProxyAuthenticationProtocolHandler;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.Response;
import org.eclipse.jetty.client.Result;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.client.transport.HttpClientTransportOverHTTP;
import org.eclipse.jetty.http.HttpCookieStore;
import org.eclipse.jetty.http.HttpField;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.io.ClientConnector;
import org.eclipse.jetty.util.BufferUtil;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** One component's connections. It sends a request once, and follows no redirect. Safe to use from any thread. */
final class ClientTransport implements AutoCloseable {
    /** Of a body that is not used, this much is read: to quote it, and to keep the connection. */
    private static final int UNUSED_BODY_BYTES = 64 << 10;

    private static final Set<String> VERBS_WITH_BODY = Set.of("POST", "PUT", "PATCH");
    private static final int MAX_HEADER_BYTES = 256 << 10;

    /** The callers bound the requests; this only has to be more. */
    private static final int MAX_CONNECTIONS = 4096;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Answer(
            int status,
            String reason,
            HttpFields headers,
            byte[] body,
            @Nullable InputStream stream) {
        Answer(int status, String reason, HttpFields headers, byte[] body) {
            this(status, reason, headers, body, null);
        }
    }

    private final HttpClient client;

    ClientTransport(Config config) throws IOException {
        var connector = new ClientConnector() {
            @Override
            protected void configure(SelectableChannel channel) throws IOException {
                super.configure(channel);
                KeepAlive.enable((SocketChannel) channel);
            }
        };
        connector.setSelectors(1);
        var transport = new HttpClientTransportOverHTTP(connector);
        // Or a common value would come back in the spelling that Jetty has cached.
        transport.setHeaderCacheCaseSensitive(true);
        var threads = new QueuedThreadPool(32, 2);
        threads.setName("weir-http-client");
        threads.setDaemon(true);
        client = new HttpClient(transport);
        client.setExecutor(threads);
        client.setScheduler(new ScheduledExecutorScheduler("weir-http-client-timer", true));
        client.setUserAgentField(new HttpField(HttpHeader.USER_AGENT, "Weir"));
        client.setHttpCookieStore(new HttpCookieStore.Empty());
        client.setFollowRedirects(false);
        client.setMaxConnectionsPerDestination(MAX_CONNECTIONS);
        client.setMaxRequestsQueuedPerDestination(MAX_CONNECTIONS);
        client.setDestinationIdleTimeout(TimeUnit.MINUTES.toMillis(1));
        client.setMaxRequestHeadersSize(MAX_HEADER_BYTES);
        client.setMaxResponseHeadersSize(MAX_HEADER_BYTES);
        config.get(ClientFields.PROXY_URL).ifPresent(this::useProxy);
        config.get(TlsBlock.FIELD).contextIfEnabled().ifPresent(context -> {
            var tls = new SslContextFactory.Client();
            tls.setSslContext(context);
            client.setSslContextFactory(tls);
        });
        LifeCycle.start(client);
        // A 401 or 407 is an answer like any other.
        client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
        client.getProtocolHandlers().remove(ProxyAuthenticationProtocolHandler.NAME);
        // Jetty's gzip decoder takes a body that is cut short for a whole one, or never returns from it.
        client.getContentDecoderFactories().clear();
    }

    /**
     * @param timeoutMillis for all of it, or 0 for no limit
     * @param usesBody by status, whether the body is needed whole
     * @throws Unanswered if no response began
     */
    Answer send(ClientRequest request, long timeoutMillis, IntPredicate usesBody, ReceiveBudget.Share budget)
            throws IOException, InterruptedException {
        ResponseBody body = new ResponseBody();
        Deadline deadline = new Deadline(timeoutMillis);
        CompletableFuture<Result> done = new CompletableFuture<>();
        // As in Go, a request that names an encoding or a range itself gets the bytes that were sent.
        boolean asksForGzip = Stream.of("Accept-Encoding", "Range").noneMatch(request.headers()::containsKey);
        Request sent = requestOf(request)
                .headers(fields -> {
                    if (asksForGzip) {
                        fields.put(HttpHeader.ACCEPT_ENCODING, "gzip");
                    }
                })
                .idleTimeout(0, TimeUnit.MILLISECONDS)
                .onResponseContentAsync((response, chunk, readOn) -> {
                    if (usesBody.test(response.getStatus())
                            ? budget.take(chunk.remaining())
                            : body.size() < UNUSED_BODY_BYTES) {
                        body.add(BufferUtil.toArray(chunk.getByteBuffer()));
                        var unused = deadline.excusing(budget.room()).thenRun(readOn);
                    } else {
                        var unused = response.abort(budget.exceeded());
                    }
                });
        sent.send(done::complete);
        Result result;
        try {
            if (!deadline.await(done)) {
                var unused = sent.abort(new TimeoutException());
            }
            result = done.get();
        } catch (InterruptedException stopping) {
            var unused = sent.abort(stopping);
            throw stopping;
        } catch (ExecutionException impossible) {
            throw new IllegalStateException(impossible);
        }
        Response response = result.getResponse();
        int status = response.getStatus();
        // Once the server has given its verdict, a body that nobody uses cannot change it.
        if (result.isFailed() && (status < 200 || usesBody.test(status))) {
            budget.giveBack(body.size());
            throw failure(request.url(), result.getFailure(), status >= 200, timeoutMillis);
        }
        String reason = requireNonNullElse(response.getReason(), "");
        HttpFields headers = response.getHeaders();
        if (!asksForGzip || body.size() == 0 || !"gzip".equalsIgnoreCase(headers.get(HttpHeader.CONTENT_ENCODING))) {
            return new Answer(status, reason, headers, body.join());
        }
        return new Answer(
                status,
                reason,
                HttpFields.build(headers, EnumSet.of(HttpHeader.CONTENT_ENCODING, HttpHeader.CONTENT_LENGTH)),
                usesBody.test(status) ? budget.gunzip(body.join()) : startOf(body.join()));
    }

    /**
     * As {@link #send}, but a body that is used is left to be read from the answer's stream, for as long as it takes.
     *
     * @param timeoutMillis for the response to begin, or 0 for no limit
     */
    Answer open(ClientRequest request, long timeoutMillis, IntPredicate usesBody)
            throws IOException, InterruptedException {
        var listener = new InputStreamResponseListener();
        Request sent = requestOf(request).idleTimeout(0, TimeUnit.MILLISECONDS);
        sent.send(listener);
        Response response;
        try {
            response = listener.get(timeoutMillis == 0 ? Long.MAX_VALUE : timeoutMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException stopping) {
            var unused = sent.abort(stopping);
            throw stopping;
        } catch (ExecutionException | TimeoutException e) {
            var unused = sent.abort(e);
            throw failure(request.url(), requireNonNullElse(e.getCause(), e), false, timeoutMillis);
        }
        String reason = requireNonNullElse(response.getReason(), "");
        if (usesBody.test(response.getStatus())) {
            return new Answer(
                    response.getStatus(),
                    reason,
                    response.getHeaders(),
                    new byte[0],
                    new BufferedInputStream(listener.getInputStream(), UNUSED_BODY_BYTES));
        }
        listener.getInputStream().close();
        return new Answer(response.getStatus(), reason, response.getHeaders(), new byte[0]);
    }

    @Override
    public void close() {
        LifeCycle.stop(client);
    }

    /** An unused body is only ever quoted, so one that does not decode is no failure. */
    private static byte[] startOf(byte[] gzipped) {
        try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(gzipped))) {
            return in.readNBytes(UNUSED_BODY_BYTES);
        } catch (IOException e) {
            return new byte[0];
        }
    }

    private Request requestOf(ClientRequest request) {
        HttpUrl url = request.url();
        Request built = client.newRequest(URI.create(url.scheme() + "://host:" + url.port() + url.target()))
                .host(url.host())
                .method(request.verb())
                .headers(fields -> request.headers().forEach(fields::put));
        boolean hasBody = request.body().length > 0 || VERBS_WITH_BODY.contains(request.verb());
        return hasBody ? built.body(new BytesRequestContent(request.body())) : built;
    }

    private void useProxy(HttpUrl url) {
        HttpProxy proxy = new HttpProxy(new Origin.Address(url.host(), url.port()), url.isSecure());
        client.getProxyConfiguration().addProxy(proxy);
        url.userInfo()
                .map(user -> user.split(":", 2))
                .ifPresent(user -> client.getAuthenticationStore()
                        .addAuthenticationResult(new BasicAuthentication.BasicResult(
                                proxy.getURI(),
                                HttpHeader.PROXY_AUTHORIZATION,
                                user[0],
                                user.length > 1 ? user[1] : "",
                                UTF_8)));
    }

    /** Jetty's own messages may quote the request, so only causes that are known not to are kept. */
    private static IOException failure(HttpUrl url, Throwable cause, boolean answered, long timeoutMillis) {
        if (cause instanceof ReceiveBudget.Exceeded exceeded) {
            return exceeded;
        } else if (cause instanceof TimeoutException) {
            String late = " within " + timeoutMillis + " ms";
            return answered
                    ? new IOException(url + " did not finish its answer" + late)
                    : new Unanswered(url, "did not answer" + late, new SocketTimeoutException("did not answer"));
        } else if (cause instanceof ConnectException
                || cause instanceof UnknownHostException
                || cause instanceof SocketTimeoutException
                || cause instanceof NoRouteToHostException) {
            return new Unanswered(url, "cannot be reached", cause);
        } else if (!answered
                && (cause instanceof EOFException
                        || cause instanceof SocketException
                        || cause.getClass() == IOException.class)) {
            // As a proxy does whose server is gone.
            return new Unanswered(url, "closed the connection without an answer", new SocketException("closed"));
        } else if (cause instanceof EOFException) {
            return new IOException(url + " closed the connection before its answer was complete");
        }
        return new IOException(url + " failed: "
                + requireNonNullElse(cause.getMessage(), cause.getClass().getSimpleName()));
    }

    /** A request's timeout. It starts again after a wait for memory, which is not the server's fault. */
    private static final class Deadline {
        private final long timeoutNanos;
        private volatile long startNanos = System.nanoTime();
        private volatile CompletableFuture<Void> excused = CompletableFuture.completedFuture(null);

        Deadline(long timeoutMillis) {
            timeoutNanos = timeoutMillis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
        }

        CompletableFuture<Void> excusing(CompletableFuture<Void> wait) {
            if (!wait.isDone()) {
                excused = wait.thenRun(() -> startNanos = System.nanoTime());
            }
            return wait;
        }

        /** False if the time runs out first. */
        boolean await(CompletableFuture<?> done) throws InterruptedException, ExecutionException {
            for (long left = timeoutNanos;
                    left > 0;
                    left = excused.isDone() ? timeoutNanos - (System.nanoTime() - startNanos) : timeoutNanos) {
                try {
                    done.get(left, TimeUnit.NANOSECONDS);
                    return true;
                } catch (TimeoutException perhapsExcused) {
                    // The loop decides.
                }
            }
            return false;
        }
    }

    /** The server is down or out of reach. An output that throws this is probed until it is back. */
    static final class Unanswered extends ConnectException {
        private static final long serialVersionUID = 1;

        final transient HttpUrl url;

        Unanswered(HttpUrl url, String what, Throwable cause) {
            super(url + " " + what);
            initCause(cause);
            this.url = url;
        }
    }
}
