package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StalledClientsTest {
    /** More than the kernel buffers for a client that does not read. */
    private static final int ANSWER_BYTES = 8 << 20;

    /** Room for two of them, each with its copy. */
    private static final int MAX_UNSENT_BYTES = 5 * ANSWER_BYTES;

    private final List<Socket> clients = new ArrayList<>();

    private final BlockingQueue<CompletableFuture<HttpReply>> asked = new LinkedBlockingQueue<>();

    @AfterEach
    void disconnect() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
    }

    /** Returns once the server has found that the client takes only the start of its answer. */
    private void stall(ServerSocketChannel port, boolean inPieces) throws Exception {
        Socket client = new Socket();
        clients.add(client);
        client.setReceiveBufferSize(64 << 10);
        client.setSoTimeout(30_000);
        client.connect(port.getLocalAddress());
        client.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
        CompletableFuture<HttpReply> reply = asked.take();
        // Once the server waits for the reply, the thread that completes it also writes it.
        await().until(() -> reply.getNumberOfDependents() > 0 && everyHandlerHasReturned());
        AtomicBoolean begun = new AtomicBoolean();
        reply.complete(HttpReply.inPieces(200, "text/plain", out -> {
            boolean first = !begun.getAndSet(true);
            out.write(new byte[first ? ANSWER_BYTES : 1]);
            return first && inPieces;
        }));
    }

    private static boolean everyHandlerHasReturned() {
        return Thread.getAllStackTraces().values().stream()
                .flatMap(Arrays::stream)
                .noneMatch(frame -> frame.getClassName().startsWith(HttpServer.class.getName() + "$"));
    }

    private static boolean getsItsWholeAnswer(Socket client) throws IOException {
        return client.getInputStream().transferTo(OutputStream.nullOutputStream()) > ANSWER_BYTES;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thoseThatHaveStalledLongestMakeRoom(boolean inPieces) throws Exception {
        HttpRouter router = new HttpRouter(path -> path, "Not found");
        router.add(List.of("GET"), RequestPath.exact("/"), (request, path, parameters) -> {
            CompletableFuture<HttpReply> reply = new CompletableFuture<>();
            asked.add(reply);
            return reply;
        });
        var port = HttpPort.bind("127.0.0.1", 0);
        var server = new HttpServer(
                port,
                Optional.empty(),
                new HttpServer.Limits(16, 1024, Duration.ofMinutes(1), MAX_UNSENT_BYTES),
                router);
        try (server) {
            List<Boolean> whole = new ArrayList<>();
            for (int client = 0; client < 4; client++) {
                stall(port, inPieces);
            }
            for (Socket client : clients) {
                whole.add(getsItsWholeAnswer(client));
            }
            assertThat(whole).containsExactly(false, false, true, true);

            stall(port, inPieces);
            stall(port, inPieces);
            assertThat(getsItsWholeAnswer(clients.get(5))).isTrue();
            assertThat(getsItsWholeAnswer(clients.get(4))).isTrue();
        }
    }
}
