package dev.weir.connectors.http;

import dev.weir.bloblang.Interpolation;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.http.RequestPath;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.RateLimit;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes each request as a batch, and answers once all of it has been written. */
final class HttpServerInput implements Input {
    private static final Field<Optional<InetSocketAddress>> ADDRESS = Field.optional(
            "address",
            Type.string().convert(HttpServerInput::address),
            "`HOST:PORT` to listen on. Empty means the server of the `http` block.");
    private static final Field<RequestPath> PATH = Field.withDefault(
            "path",
            Type.string().convert(RequestPath::new),
            "/post",
            "`{name}` matches a segment, or `{name:pattern}` a pattern, and becomes metadata; a final `/` matches whatever follows.");
    private static final Field<List<String>> ALLOWED_VERBS = Field.withDefault(
            "allowed_verbs",
            Type.listOf(Type.string()).convert(verbs -> {
                if (verbs.isEmpty()) {
                    throw new IllegalArgumentException("it needs at least one method");
                }
                return verbs;
            }),
            "[POST]",
            "Other methods get 405.");
    static final Field<Duration> TIMEOUT = Field.withDefault(
            "timeout",
            Type.duration(),
            "5s",
            "After this the answer is 408, although the messages may yet be written.");

    static final Field<Interpolation> STATUS =
            Field.withDefault("status", Type.interpolation(), "200", "The status of an answer that has messages.");
    static final Field<Map<String, Interpolation>> HEADERS = Field.withDefault(
            "headers", Type.mapOf(Type.interpolation()), "{Content-Type: application/octet-stream}", "Its headers.");
    static final Field<MetadataFilter> METADATA_HEADERS =
            MetadataFilter.including("metadata_headers", "Which metadata to send as headers.");
    static final Field<Config> SYNC_RESPONSE = Field.withDefault(
            "sync_response", Type.block(STATUS, HEADERS, METADATA_HEADERS), "{}", "How to answer with messages.");

    private static final Field<Optional<Resource<RateLimit>>> RATE_LIMIT = Field.optional(
            "rate_limit", Type.rateLimit(), "One of the `rate_limit_resources`. Requests beyond it get 429.");
    private static final Field<Config> TCP = Field.withDefault(
            "tcp",
            Type.block(Field.tuning("reuse_addr"), Field.unsupported("reuse_port", "")),
            "{}",
            "Options of the listener.");

    static final Component COMPONENT = Component.input(
            "http_server",
            "Takes each request as a message, or as a batch if it is multipart, and answers once that is written; with"
                    + " 502 if the output refused it. A body may take a quarter of `pipeline.max_bytes`, and while unanswered"
                    + " requests fill all of that, or 16 MiB if that is more, the answer is 503. Headers, query and path parameters and cookies [become metadata](../../guides/connectors.md#the-server).",
            Type.block(
                    ADDRESS,
                    PATH,
                    ALLOWED_VERBS,
                    TIMEOUT,
                    RATE_LIMIT,
                    SYNC_RESPONSE,
                    TCP,
                    Field.unsupportedUnless("ws_path", "/post/ws", "Weir serves no WebSockets."),
                    Field.unsupported("ws_welcome_message", ""),
                    Field.unsupported("ws_rate_limit_message", ""),
                    Field.unsupported("cert_file", "Put a proxy in front for TLS."),
                    Field.unsupported("key_file", ""),
                    Field.unsupported("cors", "")),
            HttpServerInput::new);

    private final Config config;
    private final Context context;
    private final RateLimit limit;
    private volatile @Nullable Closeable route;

    private HttpServerInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.limit = config.get(RATE_LIMIT).map(context::resource).orElse(() -> Duration.ZERO);
    }

    /** The sender is told of a failure, and decides whether to try again. */
    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(false);
    }

    @Override
    public void run(Intake intake) throws InterruptedException, UnrecoverableException {
        RequestQueue queue = new RequestQueue();
        try {
            InetSocketAddress address = config.get(ADDRESS)
                    .or(context::defaultHttpAddress)
                    .orElseThrow(
                            () -> new IOException("http_server needs an address, since the http block is disabled"));
            route = HttpListeners.serve(
                    address,
                    config.get(ALLOWED_VERBS),
                    config.get(PATH),
                    new PostEndpoint(config, context, limit, queue));
        } catch (IOException failure) {
            throw new UnrecoverableException(context.describe(failure));
        }
        intake.connected();
        queue.drainInto(intake);
    }

    @Override
    public void close() throws IOException {
        Closeable served = route;
        if (served != null) {
            served.close();
        }
    }

    private static InetSocketAddress address(String text) {
        URI uri = URI.create("http://" + (text.startsWith(":") ? "0.0.0.0" : "") + text);
        if (uri.getHost() == null || uri.getPort() < 0) {
            throw new IllegalArgumentException("expected HOST:PORT");
        }
        return InetSocketAddress.createUnresolved(uri.getHost(), uri.getPort());
    }
}
