package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.connectors.metadata.MetadataFilter;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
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
            "`{name}` matches a segment and becomes metadata; a final `/` matches whatever follows.");
    private static final Field<List<String>> ALLOWED_VERBS =
            Field.withDefault("allowed_verbs", Type.listOf(Type.string()), "[POST]", "Other methods get 405.");
    private static final Field<Duration> TIMEOUT = Field.withDefault(
            "timeout",
            Type.duration(),
            "5s",
            "After this the answer is 408, although the messages may yet be written.");

    private static final Field<Interpolation> STATUS =
            Field.withDefault("status", Type.interpolation(), "200", "The status of an answer that has messages.");
    private static final Field<Map<String, Interpolation>> HEADERS = Field.withDefault(
            "headers", Type.mapOf(Type.interpolation()), "{Content-Type: application/octet-stream}", "Its headers.");
    private static final Field<MetadataFilter> METADATA_HEADERS =
            MetadataFilter.including("metadata_headers", "Which metadata to send as headers.");
    private static final Field<Config> SYNC_RESPONSE = Field.withDefault(
            "sync_response", Type.block(STATUS, HEADERS, METADATA_HEADERS), "{}", "How to answer with messages.");

    static final Component COMPONENT = Component.input(
            "http_server",
            "Takes each request as a message, or as a batch if it is multipart, and answers once that is written; with"
                    + " 502 if the output refused it. A body may take a quarter of `pipeline.max_bytes`, and while unanswered"
                    + " requests fill all of that, or 16 MiB if that is more, the answer is 503. Headers, query and path parameters and cookies become metadata.",
            Type.block(
                    ADDRESS,
                    PATH,
                    ALLOWED_VERBS,
                    TIMEOUT,
                    SYNC_RESPONSE,
                    Field.unsupportedUnless("ws_path", "/post/ws", "Weir serves no WebSockets."),
                    Field.unsupported("ws_welcome_message", ""),
                    Field.unsupported("ws_rate_limit_message", ""),
                    Field.unsupported("rate_limit", "Use the rate_limit processor."),
                    Field.unsupported("cert_file", "Put a proxy in front for TLS."),
                    Field.unsupported("key_file", ""),
                    Field.unsupported("cors", "")),
            HttpServerInput::new);

    private final Config config;
    private final Context context;
    private final RequestBodies bodies;
    private volatile @Nullable Closeable route;

    private HttpServerInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.bodies = new RequestBodies(context.byteBudget());
    }

    /** The sender is told of a failure, and decides whether to try again. */
    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(false);
    }

    @Override
    public void run(Intake intake) throws InterruptedException, UnrecoverableException {
        try {
            InetSocketAddress address = config.get(ADDRESS)
                    .or(context::defaultHttpAddress)
                    .orElseThrow(
                            () -> new IOException("http_server needs an address, since the http block is disabled"));
            route = HttpListeners.serve(address, config.get(PATH).prefix(), request -> handle(request, intake));
        } catch (IOException failure) {
            throw new UnrecoverableException(context.describe(failure));
        }
        intake.connected();
        new CountDownLatch(1).await();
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

    private void handle(HttpExchange request, Intake intake) throws IOException {
        try (request) {
            Map<String, String> parameters =
                    config.get(PATH).match(request.getRequestURI().getPath());
            if (parameters == null) {
                refuse(request, 404, "Not found");
            } else if (!config.get(ALLOWED_VERBS).contains(request.getRequestMethod())) {
                refuse(request, 405, "Incorrect method");
            } else {
                try (RequestBodies.Share share = bodies.share()) {
                    deliver(request, parameters, share.read(request.getRequestBody()), intake);
                } catch (RequestBodies.NoRoom refusal) {
                    refuse(request, refusal.status, String.valueOf(refusal.getMessage()));
                }
            }
        }
    }

    private void deliver(HttpExchange request, Map<String, String> parameters, byte[] body, Intake intake)
            throws IOException {
        SyncResponse response = new SyncResponse();
        List<Message> batch;
        try {
            Map<String, Object> metadata = RequestMetadata.of(request, parameters);
            batch =
                    Multipart.split(Objects.toString(request.getRequestHeaders().getFirst("Content-Type"), ""), body)
                            .stream()
                            .map(part -> Message.of(part, metadata).with(SyncResponse.KEY, response))
                            .toList();
        } catch (IOException | IllegalArgumentException malformed) {
            refuse(request, 400, "Bad request: " + malformed.getMessage());
            return;
        }
        try {
            if (!batch.isEmpty()) {
                intake.submit(batch).get(config.get(TIMEOUT).toNanos(), TimeUnit.NANOSECONDS);
            }
            answer(request, response.messages());
        } catch (InterruptedException stopping) {
            refuse(request, 503, "Server closing");
        } catch (TimeoutException late) {
            refuse(request, 408, "Request timed out");
        } catch (ExecutionException failure) {
            refuse(request, 502, context.describe(requireNonNull(failure.getCause())));
        } catch (IllegalArgumentException failure) {
            refuse(request, 502, "The response could not be made: " + context.describe(failure));
        }
    }

    private void answer(HttpExchange request, List<Message> messages) throws IOException {
        if (messages.isEmpty()) {
            send(request, 200, new byte[0]);
            return;
        }
        Config response = config.get(SYNC_RESPONSE);
        int status = Integer.parseInt(response.get(STATUS).text(messages, 0));
        var headers = request.getResponseHeaders();
        response.get(HEADERS).forEach((name, value) -> headers.set(name, value.text(messages, 0)));
        response.get(METADATA_HEADERS).forEach(messages.get(0), (name, value) -> headers.set(name, Json.toText(value)));
        byte[] body = messages.get(0).bytes();
        if (messages.size() > 1) {
            Multipart.Body parts = Multipart.join(
                    messages, Objects.toString(headers.getFirst("Content-Type"), "application/octet-stream"));
            headers.set("Content-Type", parts.contentType());
            body = parts.bytes();
        }
        send(request, status, body);
    }

    private static void refuse(HttpExchange request, int status, String reason) throws IOException {
        request.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        send(request, status, (reason + "\n").getBytes(UTF_8));
    }

    private static void send(HttpExchange request, int status, byte[] body) throws IOException {
        request.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        request.getResponseBody().write(body);
    }
}
