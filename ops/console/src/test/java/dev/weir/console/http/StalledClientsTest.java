package dev.weir.console.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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

    @AfterEach
    void disconnect() throws IOException {
        for (Socket client : clients) {
            client.close();
        }
    }

    /** Returns once the server has found that the client takes only the start of its answer. */
    private void stall(ServerSocketChannel port) throws IOException {
        Socket client = new Socket();
        clients.add(client);
        beginAnswer(client, port, "/");
        // One loop serves both, so its write has ended. A client that read during that write could take all of it.
        try (Socket next = new Socket()) {
            beginAnswer(next, port, "/missing");
        }
    }

    private static void beginAnswer(Socket client, ServerSocketChannel port, String path) throws IOException {
        client.setReceiveBufferSize(64 << 10);
        client.setSoTimeout(30_000);
        client.connect(port.getLocalAddress());
        client.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
        assertThat(client.getInputStream().read()).isEqualTo('H');
    }

    private static boolean getsItsWholeAnswer(Socket client) throws IOException {
        return client.getInputStream().transferTo(OutputStream.nullOutputStream()) > ANSWER_BYTES;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void thoseThatHaveStalledLongestMakeRoom(boolean inPieces) throws IOException {
        ConsoleRoute route = new ConsoleRoute(ConsoleRoute.Kind.FIGURES, request -> {
            AtomicBoolean begun = new AtomicBoolean();
            return new ConsoleResponse(200, "text/plain", out -> {
                boolean first = !begun.getAndSet(true);
                out.write(new byte[first ? ANSWER_BYTES : 1]);
                return first && inPieces;
            });
        });
        var port = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        var server = new HttpServer(
                port,
                Map.of("/", route)::get,
                AccessPolicy.open(List.of(), (operation, type, name) -> true),
                MAX_UNSENT_BYTES);
        try (server) {
            List<Boolean> whole = new ArrayList<>();
            for (int client = 0; client < 4; client++) {
                stall(port);
            }
            for (Socket client : clients) {
                whole.add(getsItsWholeAnswer(client));
            }
            assertThat(whole).containsExactly(false, false, true, true);

            stall(port);
            stall(port);
            assertThat(getsItsWholeAnswer(clients.get(5))).isTrue();
            assertThat(getsItsWholeAnswer(clients.get(4))).isTrue();
        }
    }
}
