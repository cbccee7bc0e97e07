package dev.weir.connectors.http;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.file.OutputCodec;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Sends messages over a WebSocket. */
final class WebSocketOutput implements Output {
    static final Component COMPONENT = Component.output(
            "websocket",
            "Sends each message to a WebSocket server, as binary. A ping follows each batch, which counts as written once the server has answered that, and so has read the batch.",
            WebSocketDialer.with(),
            (config, context) -> new WebSocketOutput(new WebSocketDialer(config)));

    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private final WebSocketDialer dialer;
    private volatile @Nullable Link link;

    private WebSocketOutput(WebSocketDialer dialer) {
        this.dialer = dialer;
    }

    @Override
    public OutputPolicy policy() {
        return OutputPolicy.of(OutputPolicy.Order.KEPT)
                .withInputOrder()
                .withBatching(OutputCodec.WHATEVER_HAS_GATHERED);
    }

    @Override
    public Optional<String> address() {
        return Optional.of(dialer.address());
    }

    @Override
    public void connect() throws ConnectException, InterruptedException {
        if (link == null) {
            Pongs pongs = new Pongs();
            link = new Link(dialer.open(pongs), pongs);
        }
    }

    @Override
    public void write(List<Message> batch) throws ConnectException, InterruptedException {
        connect();
        Link open = requireNonNull(link);
        try {
            for (Message message : batch) {
                await(open.socket().sendBinary(ByteBuffer.wrap(message.bytes()), true));
            }
            Ping ping = open.pongs().expect();
            await(open.socket().sendPing(ping.payload().duplicate()));
            await(ping.answered());
        } catch (ExecutionException | TimeoutException failure) {
            abort();
            throw (ConnectException)
                    new ConnectException(dialer.address() + " did not confirm the batch").initCause(failure);
        } catch (InterruptedException stopping) {
            abort();
            throw stopping;
        }
    }

    private static void await(CompletableFuture<?> step)
            throws InterruptedException, ExecutionException, TimeoutException {
        step.get(TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void abort() {
        Optional.ofNullable(link).ifPresent(open -> open.socket().abort());
        link = null;
    }

    @Override
    public void close() {
        Optional.ofNullable(link)
                .ifPresent(open -> open.socket()
                        .sendClose(WebSocket.NORMAL_CLOSURE, "")
                        .exceptionally(failure -> open.socket())
                        .completeOnTimeout(open.socket(), 1, TimeUnit.SECONDS)
                        .join());
        abort();
    }

    private record Link(WebSocket socket, Pongs pongs) {}

    private record Ping(ByteBuffer payload, CompletableFuture<Void> answered) {}

    /** Whatever else the server sends is read and dropped. */
    private static final class Pongs implements WebSocket.Listener {
        private @Nullable Ping awaited;
        private @Nullable Throwable failure;
        private long pings;

        synchronized Ping expect() {
            awaited = new Ping(ByteBuffer.allocate(Long.BYTES).putLong(0, ++pings), new CompletableFuture<>());
            if (failure != null) {
                awaited.answered().completeExceptionally(failure);
            }
            return awaited;
        }

        @Override
        public synchronized @Nullable CompletionStage<?> onPong(WebSocket socket, ByteBuffer payload) {
            if (awaited != null && payload.equals(awaited.payload())) {
                awaited.answered().complete(null);
            }
            socket.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            onError(socket, new IOException("the connection was closed with status " + status));
            return null;
        }

        @Override
        public synchronized void onError(WebSocket socket, Throwable cause) {
            failure = cause;
            if (awaited != null) {
                awaited.answered().completeExceptionally(cause);
            }
        }
    }
}
