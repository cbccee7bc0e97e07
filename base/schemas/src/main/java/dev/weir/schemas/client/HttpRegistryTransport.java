package dev.weir.schemas.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLContext;

/** A registry at a URL. Redirects are not followed, since they would take the login elsewhere. */
public final class HttpRegistryTransport implements RegistryTransport {
    private static final String MEDIA_TYPE = "application/vnd.schemaregistry.v1+json";
    private static final Duration TIMEOUT = Duration.ofSeconds(30);
    private static final int MAX_REPLY_BYTES = 64 << 20;

    private final String base;
    private final HttpClient client;
    private final Map<String, String> headers;

    /**
     * Throws {@link IllegalArgumentException} with a reason for the user.
     *
     * @param url may hold {@code user:password@}, which becomes a Basic login
     */
    public HttpRegistryTransport(String url, Optional<SSLContext> tls, Map<String, String> headers) {
        URI address = parse(url);
        String authority = address.getRawAuthority();
        base = address.getScheme() + "://" + authority.substring(authority.indexOf('@') + 1)
                + address.getRawPath().replaceFirst("/+$", "");
        this.headers = headers.isEmpty() && address.getUserInfo() != null ? basicLogin(address.getUserInfo()) : headers;
        HttpClient.Builder builder =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(TIMEOUT);
        tls.ifPresent(builder::sslContext);
        client = builder.build();
    }

    /** The header for {@code user:password}. */
    public static Map<String, String> basicLogin(String login) {
        return Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
    }

    /** Throws {@link IllegalArgumentException} with a reason for the user. */
    public static void checkUrl(String url) {
        parse(url);
    }

    /** The message leaves the URL out, since it may hold a password. */
    private static URI parse(String url) {
        try {
            URI address = new URI(url);
            if (address.getHost() != null
                    && ("http".equals(address.getScheme()) || "https".equals(address.getScheme()))) {
                return address;
            }
        } catch (URISyntaxException malformed) {
            // Reported below.
        }
        throw new IllegalArgumentException("A registry's URL looks like http://HOST:PORT or https://HOST:PORT/PATH");
    }

    @Override
    public Reply send(String method, String target, String body) throws IOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(base + target))
                .header("Accept", MEDIA_TYPE + ", application/json")
                .header("Content-Type", MEDIA_TYPE)
                .method(
                        method,
                        body.isEmpty()
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofString(body));
        headers.forEach(request::header);
        var received = new ByteArrayOutputStream();
        var reply = client.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArrayConsumer(piece -> {
            piece.ifPresent(received::writeBytes);
            if (received.size() > MAX_REPLY_BYTES) {
                throw new IllegalStateException("the reply is larger than " + MAX_REPLY_BYTES + " bytes");
            }
        }));
        try {
            // The client's own timeout would not cover the body.
            return new Reply(reply.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS).statusCode(), received.toString(UTF_8));
        } catch (ExecutionException failure) {
            Throwable cause = requireNonNullElse(failure.getCause(), failure);
            throw new IOException(
                    cause instanceof ConnectException
                            ? "cannot connect"
                            : requireNonNullElse(cause.getMessage(), cause.toString()),
                    cause);
        } catch (TimeoutException late) {
            throw new IOException("no answer within " + TIMEOUT.toSeconds() + " seconds", late);
        } catch (InterruptedException stop) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        } finally {
            reply.cancel(true);
        }
    }

    @Override
    public String toString() {
        return base;
    }
}
