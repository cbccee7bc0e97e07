package dev.weir.connectors.http;

import static dev.weir.connectors.http.HttpServerInput.HEADERS;
import static dev.weir.connectors.http.HttpServerInput.METADATA_HEADERS;
import static dev.weir.connectors.http.HttpServerInput.STATUS;
import static dev.weir.connectors.http.HttpServerInput.SYNC_RESPONSE;
import static dev.weir.connectors.http.HttpServerInput.TIMEOUT;
import static java.util.Objects.requireNonNull;

import dev.weir.http.HttpEndpoint;
import dev.weir.http.HttpRefusal;
import dev.weir.http.HttpReply;
import dev.weir.http.RequestBodies;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.RateLimit;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.eclipse.jetty.server.Request;

/** The {@code path} of an {@code http_server}: queues each request as a batch, and answers once that is written. */
final class PostEndpoint implements HttpEndpoint {
    /** So that under a small budget small requests still wait their turn, and are not refused. */
    private static final int LEAST_TOTAL_BODY_BYTES = 16 << 20;

    private static final String CONTENT_TYPE = "Content-Type";

    private final Config config;
    private final Context context;
    private final RateLimit limit;
    private final RequestQueue queue;
    private final RequestBodies bodies;

    PostEndpoint(Config config, Context context, RateLimit limit, RequestQueue queue) {
        this.config = config;
        this.context = context;
        this.limit = limit;
        this.queue = queue;
        this.bodies = new RequestBodies(
                (int) Math.min(context.byteBudget() / 4, 1 << 30),
                (int) Math.max(LEAST_TOTAL_BODY_BYTES, Math.min(context.byteBudget(), Integer.MAX_VALUE)),
                "The requests that are waiting fill pipeline.max_bytes; try again");
    }

    @Override
    public CompletableFuture<HttpReply> answer(Request request, String path, Map<String, String> parameters) {
        Duration wait = limit.tryAcquire();
        if (!wait.isZero()) {
            return CompletableFuture.completedFuture(HttpReply.line(429, "Too Many Requests")
                    .with("Retry-After", "" + wait.plusMillis(999).toSeconds()));
        }
        SyncResponse response = new SyncResponse();
        RequestBodies.Share share = bodies.share();
        return share.read(request)
                .thenCompose(body -> submit(request, path, parameters, body, response))
                // The engine's own thread completes a batch, and must not be kept.
                .handleAsync(
                        (none, failure) -> {
                            share.close();
                            return failure == null ? replyWith(response.messages()) : refusalOf(failure);
                        },
                        request.getContext());
    }

    private CompletableFuture<Void> submit(
            Request request, String path, Map<String, String> parameters, byte[] body, SyncResponse response) {
        List<Message> batch;
        try {
            batch = RequestMessages.of(request, path, parameters, body).stream()
                    .map(message -> message.with(SyncResponse.KEY, response))
                    .toList();
        } catch (IOException | IllegalArgumentException malformed) {
            throw new HttpRefusal(400, "Bad request: " + context.describe(malformed));
        }
        return batch.isEmpty()
                ? CompletableFuture.completedFuture(null)
                : queue.offer(batch).orTimeout(config.get(TIMEOUT).toNanos(), TimeUnit.NANOSECONDS);
    }

    private HttpReply refusalOf(Throwable failure) {
        Throwable cause = failure instanceof CompletionException ? requireNonNull(failure.getCause()) : failure;
        if (cause instanceof HttpRefusal refused) {
            return HttpReply.line(refused.status(), String.valueOf(refused.getMessage()));
        }
        return cause instanceof TimeoutException
                ? HttpReply.line(408, "Request timed out")
                : HttpReply.line(502, context.describe(cause));
    }

    private HttpReply replyWith(List<Message> messages) {
        if (messages.isEmpty()) {
            return HttpReply.of(200, Map.of(), new byte[0]);
        }
        for (Message message : messages) {
            if (!context.mayWrite(message)) {
                return HttpReply.line(502, "The response is a message that failed: " + message.error());
            }
        }
        try {
            String status = config.get(SYNC_RESPONSE).get(STATUS).text(messages, 0);
            if (!status.matches("[2-9]\\d\\d")) {
                throw new IllegalArgumentException("its status is not a number from 200 to 999");
            }
            Map<String, String> headers = headersOf(messages, 0);
            messages.forEach(message ->
                    HeaderBytes.putMetadata(headers, config.get(SYNC_RESPONSE).get(METADATA_HEADERS), message));
            headers.remove("Content-Length");
            headers.remove("Transfer-Encoding");
            byte[] body = messages.size() == 1
                    ? messages.get(0).bytes()
                    : partsOf(messages).finish(headers);
            return HttpReply.of(Integer.parseInt(status), headers, body);
        } catch (IllegalArgumentException failure) {
            return HttpReply.line(502, "The response could not be made: " + context.describe(failure));
        }
    }

    private Multipart partsOf(List<Message> messages) {
        Multipart body = new Multipart();
        for (int index = 0; index < messages.size(); index++) {
            Map<String, String> headers = headersOf(messages, index);
            headers.keySet().removeIf(name -> !name.equalsIgnoreCase(CONTENT_TYPE));
            body.add(headers, messages.get(index).bytes());
        }
        return body;
    }

    /** As in Benthos, a header that fails is left out: the messages are written, and an error would bring them again. */
    private Map<String, String> headersOf(List<Message> messages, int index) {
        Map<String, String> headers = HeaderBytes.empty();
        // Without a type, a browser would run a message that looks like a page.
        headers.put(CONTENT_TYPE, HttpReply.TEXT);
        config.get(SYNC_RESPONSE).get(HEADERS).forEach((name, value) -> {
            try {
                HeaderBytes.put(headers, name, value.bytes(messages, index));
            } catch (IllegalArgumentException failure) {
                context.logger().error("The response has no header {}: {}", name, context.describe(failure));
            }
        });
        return headers;
    }
}
