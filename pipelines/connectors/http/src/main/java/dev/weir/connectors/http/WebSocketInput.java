package dev.weir.connectors.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the messages of a WebSocket. */
record WebSocketInput(Config config, WebSocketDialer dialer, long maxBytes) implements Input {
    private static final Field<Optional<String>> OPEN_MESSAGE =
            Field.optional("open_message", Type.string(), "What to send on each new connection.");
    private static final Field<Optional<List<String>>> OPEN_MESSAGES =
            Field.optional("open_messages", Type.listOf(Type.string()), "More to send after it.");
    private static final Field<String> OPEN_MESSAGE_TYPE =
            Field.withDefault("open_message_type", Type.choice("binary", "text"), "binary", "How those are sent.");

    static final Component COMPONENT = Component.input(
            "websocket",
            "Connects to a WebSocket server and reads its messages, each of up to `pipeline.max_bytes`. It connects again when the server closes, or answers no ping for a minute. **A WebSocket cannot deliver again**, so a crash loses what was read and not yet written.",
            WebSocketDialer.with(
                    OPEN_MESSAGE,
                    OPEN_MESSAGES,
                    OPEN_MESSAGE_TYPE,
                    InputPolicy.AUTO_REPLAY_NACKS,
                    Field.unsupported("connection", "It connects again without limit; end it with read_until.")),
            (config, context) ->
                    new WebSocketInput(config, new WebSocketDialer(config), Math.min(context.byteBudget(), 1 << 30)));

    private static final Duration PING_AFTER = Duration.ofSeconds(30);
    private static final Duration RECONNECT_PAUSE = Duration.ofMillis(100);

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, ExecutionException {
        while (!intake.isStopping()) {
            Receiver receiver = new Receiver(intake, maxBytes);
            WebSocket socket = dialer.open(receiver);
            try {
                for (String text : Stream.concat(
                                config.get(OPEN_MESSAGE).stream(),
                                config.get(OPEN_MESSAGES).stream().flatMap(List::stream))
                        .toList()) {
                    (config.get(OPEN_MESSAGE_TYPE).equals("text")
                                    ? socket.sendText(text, true)
                                    : socket.sendBinary(UTF_8.encode(text), true))
                            .get();
                }
                intake.connected();
                receiver.awaitClose(socket);
            } finally {
                socket.abort();
            }
            Thread.sleep(RECONNECT_PAUSE.toMillis());
        }
    }

    /** The client calls it on a thread of its own, one call at a time, and reads on only when the call has returned. */
    private static final class Receiver implements WebSocket.Listener {
        private final Intake intake;
        private final long maxBytes;
        private final CompletableFuture<Void> closed = new CompletableFuture<>();
        private ResponseBody parts = new ResponseBody();

        /** False once a ping has gone unanswered. It is set anew after a wait for room, in which no pong is read. */
        private volatile boolean heard = true;

        private volatile boolean waitsForRoom;

        Receiver(Intake intake, long maxBytes) {
            this.intake = intake;
            this.maxBytes = maxBytes;
        }

        void awaitClose(WebSocket socket) throws IOException, InterruptedException {
            while (true) {
                try {
                    closed.get(PING_AFTER.toMillis(), TimeUnit.MILLISECONDS);
                    return;
                } catch (ExecutionException failure) {
                    throw new IOException("the connection failed", failure.getCause());
                } catch (TimeoutException quiet) {
                    if (!waitsForRoom && !heard) {
                        throw new IOException("the server answers no ping", quiet);
                    }
                    heard = false;
                    var unused = socket.sendPing(ByteBuffer.allocate(0));
                }
            }
        }

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence text, boolean isLast) {
            return receive(socket, text.toString().getBytes(UTF_8), isLast);
        }

        @Override
        public @Nullable CompletionStage<?> onBinary(WebSocket socket, ByteBuffer data, boolean isLast) {
            byte[] bytes = new byte[data.remaining()];
            data.get(bytes);
            return receive(socket, bytes, isLast);
        }

        @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
        private @Nullable CompletionStage<?> receive(WebSocket socket, byte[] part, boolean isLast) {
            if ((long) parts.size() + part.length > maxBytes) {
                onError(socket, new IOException("a message is larger than pipeline.max_bytes, " + maxBytes + " bytes"));
                return null;
            }
            byte[] whole = part;
            if (!isLast || parts.size() > 0) {
                parts.add(part);
                whole = isLast ? parts.join() : part;
            }
            try {
                if (isLast) {
                    parts = parts.size() == 0 ? parts : new ResponseBody();
                    waitsForRoom = true;
                    intake.submit(List.of(Message.of(whole)));
                }
                socket.request(1);
            } catch (InterruptedException stopping) {
                closed.complete(null);
            }
            heard = true;
            waitsForRoom = false;
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onPong(WebSocket socket, ByteBuffer message) {
            heard = true;
            socket.request(1);
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int status, String reason) {
            if (status == WebSocket.NORMAL_CLOSURE) {
                closed.complete(null);
            } else {
                onError(socket, new IOException("it was closed with status " + status));
            }
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable failure) {
            closed.completeExceptionally(failure);
        }
    }
}
