package dev.weir.connectors.http;

import static dev.weir.connectors.http.ClientFields.BACKOFF_ON;
import static dev.weir.connectors.http.ClientFields.BASIC_AUTH;
import static dev.weir.connectors.http.ClientFields.DROP_ON;
import static dev.weir.connectors.http.ClientFields.EXTRACT_HEADERS;
import static dev.weir.connectors.http.ClientFields.FOLLOW_REDIRECTS;
import static dev.weir.connectors.http.ClientFields.HEADERS;
import static dev.weir.connectors.http.ClientFields.MAX_RETRY_BACKOFF;
import static dev.weir.connectors.http.ClientFields.METADATA;
import static dev.weir.connectors.http.ClientFields.PAYLOAD;
import static dev.weir.connectors.http.ClientFields.PROXY_URL;
import static dev.weir.connectors.http.ClientFields.RETRIES;
import static dev.weir.connectors.http.ClientFields.RETRY_PERIOD;
import static dev.weir.connectors.http.ClientFields.SUCCESSFUL_ON;
import static dev.weir.connectors.http.ClientFields.TIMEOUT;
import static dev.weir.connectors.http.ClientFields.URL;
import static dev.weir.connectors.http.ClientFields.VERB;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.RateLimit;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends one request for a message or a batch, with Benthos's rules for retries. Safe to use from any thread. */
final class Requester {
    private static final int QUOTED_BODY_CHARS = 200;

    /** The JDK's client sets these itself. */
    private static final Set<String> MANAGED_HEADERS =
            Set.of("connection", "content-length", "expect", "upgrade", "host");

    static {
        // The JDK refuses these two unless it is told before its client is first used.
        System.getProperties().putIfAbsent("jdk.httpclient.allowRestrictedHeaders", "host,connection");
    }

    private final Config config;
    private final HttpClient client;
    private final RateLimit limit;
    private final long maxResponseBytes;

    private final boolean usesResponses;

    Requester(Config config, Context context, boolean usesResponses) {
        this.usesResponses = usesResponses;
        this.limit = config.get(ClientFields.RATE_LIMIT).map(context::resource).orElse(() -> Duration.ZERO);
        this.config = config;
        maxResponseBytes = context.byteBudget();
        HttpClient.Builder builder = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(config.get(FOLLOW_REDIRECTS) ? HttpClient.Redirect.NORMAL : HttpClient.Redirect.NEVER);
        config.get(PROXY_URL)
                .ifPresent(proxy -> builder.proxy(ProxySelector.of(InetSocketAddress.createUnresolved(
                        proxy.getHost(), proxy.getPort() < 0 ? 80 : proxy.getPort()))));
        client = builder.build();
    }

    /** Sends the message at the index, or the whole batch if the index is -1. Returns the response's messages, if they are used. */
    List<Message> send(List<Message> batch, int index) throws IOException, InterruptedException {
        HttpRequest request = requestFor(batch, index);
        Duration wait = config.get(RETRY_PERIOD);
        for (int retriesLeft = config.get(RETRIES); ; retriesLeft--) {
            limit.acquire();
            int status = 0;
            try {
                HttpResponse<byte[]> response = attempt(request);
                status = response.statusCode();
                return messagesOf(response, batch, index);
            } catch (IOException failure) {
                if (retriesLeft == 0 || config.get(DROP_ON).contains(status)) {
                    throw failure;
                }
            }
            Thread.sleep(wait.toMillis());
            wait = config.get(BACKOFF_ON).contains(status)
                    ? Collections.min(List.of(wait.multipliedBy(2), config.get(MAX_RETRY_BACKOFF)))
                    : config.get(RETRY_PERIOD);
        }
    }

    /** The request's own timeout would stop counting once the headers had come. */
    private HttpResponse<byte[]> attempt(HttpRequest request) throws IOException, InterruptedException {
        Future<HttpResponse<byte[]>> response =
                client.sendAsync(request, head -> new BoundedBody(maxResponseBytes, usesResponses));
        Duration timeout = config.get(TIMEOUT);
        try {
            return timeout.isZero() ? response.get() : response.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException late) {
            throw new IOException(placeOf(request) + " did not answer within " + timeout.toMillis() + " ms");
        } catch (ExecutionException failure) {
            Throwable cause = requireNonNull(failure.getCause());
            throw new IOException(placeOf(request)
                    + (cause instanceof ConnectException ? " cannot be reached" : " failed: " + cause.getMessage()));
        } finally {
            response.cancel(true);
        }
    }

    private static String placeOf(HttpRequest request) {
        URI uri = request.uri();
        return uri.getScheme() + "://" + uri.getHost() + (uri.getPort() < 0 ? "" : ":" + uri.getPort());
    }

    private HttpRequest requestFor(List<Message> batch, int index) throws IOException {
        int first = Math.max(index, 0);
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        config.get(METADATA).forEach(batch.get(first), (name, value) -> {
            if (!MANAGED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
                headers.put(name, Json.toText(value));
            }
        });
        config.get(HEADERS).forEach((name, value) -> headers.put(name, value.text(batch, first)));
        Urls.Target target = Urls.resolve(config.get(URL).text(batch, first));
        URI uri = target.uri();
        target.hostHeader().ifPresent(host -> headers.putIfAbsent("Host", host));
        headers.remove("Content-Length");
        config.get(BASIC_AUTH)
                .or(() -> Optional.ofNullable(uri.getUserInfo()))
                .ifPresent(user -> headers.put(
                        "Authorization", "Basic " + Base64.getEncoder().encodeToString(user.getBytes(UTF_8))));

        String verb = config.get(VERB).toUpperCase(Locale.ROOT);
        String contentType = headers.getOrDefault("Content-Type", "application/octet-stream");
        Multipart.Body body = index < 0 && batch.size() > 1
                ? Multipart.join(batch, contentType)
                : new Multipart.Body(
                        contentType,
                        config.get(PAYLOAD)
                                .map(payload -> payload.bytes(batch, first))
                                .orElseGet(batch.get(first)::bytes));
        if (body.bytes().length > 0) {
            headers.put("Content-Type", body.contentType());
        }
        HttpRequest.Builder request =
                HttpRequest.newBuilder(uri).method(verb, HttpRequest.BodyPublishers.ofByteArray(body.bytes()));
        headers.forEach((name, value) -> {
            try {
                request.header(name, value);
            } catch (IllegalArgumentException quotesTheValue) {
                throw new IllegalArgumentException("the header '" + name + "' cannot be set, or not to that value");
            }
        });
        return request.build();
    }

    private List<Message> messagesOf(HttpResponse<byte[]> response, List<Message> batch, int index) throws IOException {
        int status = response.statusCode();
        boolean failed =
                config.get(DROP_ON).contains(status) || config.get(BACKOFF_ON).contains(status);
        if (failed || (status / 100 != 2 && !config.get(SUCCESSFUL_ON).contains(status))) {
            // Cut only afterwards, or half a secret would stay.
            String body = Echoes.remove(
                    response.request(),
                    new String(response.body(), 0, Math.min(response.body().length, 64 << 10), UTF_8));
            body = body.substring(0, Math.min(body.length(), QUOTED_BODY_CHARS));
            throw new Refused(
                    status, "HTTP request returned unexpected response code (%d): %s".formatted(status, body.strip()));
        }
        if (!usesResponses) {
            return List.of();
        }
        List<byte[]> parts =
                Multipart.split(response.headers().firstValue("Content-Type").orElse(""), response.body());
        List<Message> messages = new ArrayList<>();
        for (byte[] part : parts) {
            Message request = batch.get(index >= 0 ? index : Math.min(messages.size(), batch.size() - 1));
            Message message =
                    index < 0 && parts.size() != batch.size() ? Message.combine(batch, part) : request.withBytes(part);
            Map<String, Object> metadata = new LinkedHashMap<>(message.metadata());
            metadata.put(Refused.STATUS_KEY, (long) status);
            response.headers().map().forEach((name, values) -> {
                if (config.get(EXTRACT_HEADERS).matches(name.toLowerCase(Locale.ROOT))) {
                    metadata.put(name.toLowerCase(Locale.ROOT), values.get(0));
                }
            });
            messages.add(message.withMetadata(metadata));
        }
        return messages;
    }

    /** The server answered, with a status that is not a success. */
    static final class Refused extends IOException {
        static final String STATUS_KEY = "http_status_code";
        private static final long serialVersionUID = 1;

        final int status;

        Refused(int status, String message) {
            super(message);
            this.status = status;
        }
    }
}
