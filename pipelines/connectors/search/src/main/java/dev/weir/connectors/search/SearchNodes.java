package dev.weir.connectors.search;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.zip.GZIPOutputStream;
import org.eclipse.jetty.client.BytesRequestContent;
import org.eclipse.jetty.client.CompletableResponseListener;
import org.eclipse.jetty.client.ContentResponse;
import org.eclipse.jetty.client.HttpClient;
import org.eclipse.jetty.client.Request;
import org.eclipse.jetty.client.WWWAuthenticationProtocolHandler;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.util.component.LifeCycle;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.eclipse.jetty.util.thread.ScheduledExecutorScheduler;
import org.jspecify.annotations.Nullable;

/** Sends requests to the configured nodes in turn. Any thread may call it. */
final class SearchNodes implements AutoCloseable {
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Reply(String node, int status, byte[] body) {
        private static final int QUOTED_BYTES = 500;

        IOException refusal() {
            String start = new String(body, 0, Math.min(body.length, QUOTED_BYTES), UTF_8);
            return new IOException(node + " answered " + status + ": " + start.replaceAll("\\s+", " "));
        }
    }

    private static final int MOST_REPLY_BYTES = 64 << 20;

    private final Config config;
    private final List<URI> urls;
    private final HttpClient client = new HttpClient();
    private final AtomicInteger turn = new AtomicInteger();

    SearchNodes(Config config) throws IOException {
        this.config = config;
        this.urls = config.get(SearchFields.URLS);
        TlsBlock tls = config.get(TlsBlock.FIELD);
        if (tls.isEnabled()) {
            var sockets = new SslContextFactory.Client();
            sockets.setSslContext(tls.context());
            client.setSslContextFactory(sockets);
        }
        var threads = new QueuedThreadPool(16, 2);
        threads.setName("weir-search");
        threads.setDaemon(true);
        client.setExecutor(threads);
        client.setScheduler(new ScheduledExecutorScheduler("weir-search-timer", true));
        client.setFollowRedirects(false);
        client.setMaxConnectionsPerDestination(config.get(SearchFields.MAX_IN_FLIGHT) + 1);
        LifeCycle.start(client);
        // A 401 is an answer like any other, and replies are too small to be worth compressing.
        client.getProtocolHandlers().remove(WWWAuthenticationProtocolHandler.NAME);
        client.getContentDecoderFactories().clear();
    }

    /** Without passwords. */
    String address() {
        return urls.stream().map(SearchNodes::withoutLogin).collect(Collectors.joining(", "));
    }

    /**
     * A GET, or a POST if there is a body. Passes over the nodes that cannot be reached.
     *
     * @throws ConnectException if no node answered
     */
    Reply send(String path, byte @Nullable [] lines, Duration timeout) throws IOException, InterruptedException {
        boolean compresses = config.get(SearchFields.GZIP) || config.get(SearchFields.COMPRESS);
        byte[] body = lines != null && compresses ? gzipped(lines) : lines;
        int first = Math.floorMod(turn.getAndIncrement(), urls.size());
        for (int tried = 1; ; tried++) {
            URI url = urls.get((first + tried) % urls.size());
            AtomicBoolean sent = new AtomicBoolean();
            Request request = client.newRequest(withoutLogin(url) + path)
                    .timeout(timeout.toMillis(), TimeUnit.MILLISECONDS)
                    .idleTimeout(0, TimeUnit.MILLISECONDS)
                    .onRequestBegin(unused -> sent.set(true))
                    .headers(headers ->
                            authorization(url).ifPresent(value -> headers.put(HttpHeader.AUTHORIZATION, value)));
            if (body != null) {
                request.method("POST")
                        .body(new BytesRequestContent("application/x-ndjson", body))
                        .headers(headers -> headers.put(HttpHeader.CONTENT_ENCODING, compresses ? "gzip" : null));
            }
            try {
                ContentResponse response = new CompletableResponseListener(request, MOST_REPLY_BYTES)
                        .send()
                        .get();
                return new Reply(withoutLogin(url), response.getStatus(), response.getContent());
            } catch (InterruptedException stopping) {
                var unused = request.abort(stopping);
                throw stopping;
            } catch (ExecutionException e) {
                if (sent.get() || tried == urls.size()) {
                    throw new ConnectException(
                            withoutLogin(url) + " did not answer: " + reasonOf(requireNonNullElse(e.getCause(), e)));
                }
            }
        }
    }

    @Override
    public void close() {
        LifeCycle.stop(client);
    }

    /** Jetty describes a connection that has ended by all its inner state. */
    private static String reasonOf(Throwable failure) {
        return failure instanceof EOFException
                ? "it closed the connection"
                : requireNonNullElse(failure.getMessage(), failure.toString());
    }

    private Optional<String> authorization(URI url) {
        Config basic = config.get(SearchFields.BASIC_AUTH);
        String login = basic.get(SearchFields.AUTH_ENABLED)
                ? basic.get(SearchFields.USERNAME) + ":"
                        + basic.get(SearchFields.PASSWORD).reveal()
                : url.getUserInfo();
        return config.get(SearchFields.API_KEY)
                .map(key -> "ApiKey " + key.reveal().strip())
                .or(() -> Optional.ofNullable(login)
                        .map(text -> "Basic " + Base64.getEncoder().encodeToString(text.getBytes(UTF_8))));
    }

    private static String withoutLogin(URI url) {
        return url.getScheme() + "://" + url.getRawAuthority().replaceFirst(".*@", "") + url.getRawPath();
    }

    private static byte[] gzipped(byte[] bytes) throws IOException {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(compressed)) {
            out.write(bytes);
        }
        return compressed.toByteArray();
    }
}
