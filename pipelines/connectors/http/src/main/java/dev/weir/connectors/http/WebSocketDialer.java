package dev.weir.connectors.http;

import dev.weir.connectors.tls.TlsBlock;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** Opens the connections of a {@code websocket} input or output. */
final class WebSocketDialer {
    private static final Field<HttpUrl> URL =
            Field.required("url", Type.string().convert(WebSocketDialer::urlOf), "A `ws://` or `wss://` URL.");
    private static final Field<Map<String, String>> HEADERS = Field.withDefault(
            "headers",
            Type.mapOf(Type.string()).convert(WebSocketDialer::checked),
            "{}",
            "Headers of the opening request.");
    private static final Field<Optional<HttpUrl>> PROXY_URL = Field.optional(
            "proxy_url", Type.string().convert(WebSocketDialer::proxyOf), "An `http://` proxy that needs no login.");
    private static final String PROTOCOLS = "Sec-WebSocket-Protocol";
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final Config config;
    private final HttpClient client;
    private final Optional<String> jwt;

    WebSocketDialer(Config config) throws IOException {
        this.config = config;
        this.jwt = SignedJwt.tokenFor(config);
        HttpClient.Builder builder = HttpClient.newBuilder();
        config.get(TlsBlock.FIELD).contextIfEnabled().ifPresent(builder::sslContext);
        config.get(PROXY_URL)
                .ifPresent(proxy -> builder.proxy(
                        ProxySelector.of(InetSocketAddress.createUnresolved(proxy.host(), proxy.port()))));
        client = builder.build();
    }

    static Type<Config> with(Field<?>... own) {
        List<Field<?>> fields = new ArrayList<>(List.of(
                URL, HEADERS, PROXY_URL, ClientFields.BASIC_AUTH, OAuth1Signer.FIELD, SignedJwt.FIELD, TlsBlock.FIELD));
        fields.addAll(List.of(own));
        return Type.block(fields);
    }

    /** The client's own refusal would quote the value, which is often a token. */
    private static Map<String, String> checked(Map<String, String> headers) {
        headers.forEach((name, value) -> {
            if (name.equalsIgnoreCase(PROTOCOLS) && !value.matches("[-\\w!#$%&'*+.^`|~, ]+")) {
                throw new IllegalArgumentException("the header '" + name + "' must be names with commas between them");
            } else if (!value.matches("[\\t -~\\x80-\\xff]*")) {
                throw new IllegalArgumentException(
                        "the header '" + name + "' has a line break, a control character or one beyond Latin-1");
            }
        });
        return headers;
    }

    /** The JDK's client would drop the login, and speak to an HTTPS proxy in the clear. */
    private static HttpUrl proxyOf(String url) {
        HttpUrl proxy = HttpUrl.parse(url);
        if (proxy.isSecure() || proxy.userInfo().isPresent()) {
            throw new IllegalArgumentException("a websocket can use only an http:// proxy without a login");
        }
        return proxy;
    }

    private static HttpUrl urlOf(String url) {
        if (!url.matches("(?is)wss?://.*")) {
            throw new IllegalArgumentException("the URL must start with ws:// or wss://");
        }
        return HttpUrl.parse("http" + url.substring("ws".length()));
    }

    /** Without the parts of the URL that may hold a secret. */
    String address() {
        return config.get(URL).origin().replaceFirst("http", "ws");
    }

    WebSocket open(WebSocket.Listener listener) throws ConnectException, InterruptedException {
        WebSocket.Builder builder = client.newWebSocketBuilder().connectTimeout(TIMEOUT);
        config.get(HEADERS).forEach((name, value) -> {
            if (name.equalsIgnoreCase(PROTOCOLS)) {
                // The client refuses this as a header.
                String[] offered = value.strip().split("[, ]+", -1);
                builder.subprotocols(offered[0], Arrays.copyOfRange(offered, 1, offered.length));
            } else {
                builder.header(name, value);
            }
        });
        config.get(OAuth1Signer.FIELD)
                .map(signer ->
                        signer.authorize(new ClientRequest("GET", config.get(URL), Map.of(), new byte[0], Set.of())))
                .or(() -> jwt.map(token -> "Bearer " + token))
                .or(() -> config.get(ClientFields.BASIC_AUTH)
                        .or(config.get(URL)::userInfo)
                        .map(ClientRequest::basic))
                .ifPresent(value -> builder.header("Authorization", value));
        CompletableFuture<WebSocket> opening =
                builder.buildAsync(URI.create(address() + config.get(URL).target()), listener);
        try {
            return opening.get();
        } catch (InterruptedException stopping) {
            var unused = opening.thenAccept(WebSocket::abort);
            throw stopping;
        } catch (ExecutionException e) {
            if (e.getCause() instanceof WebSocketHandshakeException refused) {
                throw new ConnectException(address() + " refused the connection, with status "
                        + refused.getResponse().statusCode());
            }
            throw (ConnectException) new ConnectException(address() + " cannot be reached").initCause(e.getCause());
        }
    }
}
