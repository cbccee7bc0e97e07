package dev.weir.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HttpRouterTest {
    private final HttpRouter router = new HttpRouter(path -> path, "Nothing here");
    private final ServerSocketChannel port = HttpPort.bind("127.0.0.1", 0);
    private final HttpServer server = new HttpServer(
            port, Optional.empty(), new HttpServer.Limits(2, 1024, Duration.ofMinutes(1), 1 << 20), router);

    HttpRouterTest() throws IOException {}

    @AfterEach
    void stop() {
        server.close();
    }

    private static HttpEndpoint saying(String word) {
        return (request, path, parameters) -> CompletableFuture.completedFuture(HttpReply.line(200, word + parameters));
    }

    private Socket connect() throws IOException {
        Socket client =
                new Socket(InetAddress.getLoopbackAddress(), port.socket().getLocalPort());
        client.setSoTimeout(30_000);
        return client;
    }

    private String ask(String line) throws IOException {
        try (Socket client = connect()) {
            client.getOutputStream().write((line + " HTTP/1.0\r\n\r\n").getBytes(UTF_8));
            return new String(client.getInputStream().readAllBytes(), UTF_8);
        } finally {
            await().pollDelay(Duration.ZERO).until(() -> server.connections() == 0);
        }
    }

    @Test
    void eachMethodOfAPathHasItsOwnEndpoint() throws IOException {
        RequestPath subject = new RequestPath("/subjects/{name}");
        HttpEndpoint delete = saying("delete");
        router.add(List.of("PUT"), subject, saying("put"));
        router.add(List.of("DELETE"), subject, delete);
        router.add(HttpRouter.ANY_METHOD, new RequestPath("/subjects/"), saying("any"));

        assertThat(ask("PUT /subjects/a")).endsWith("put{name=a}\n");
        assertThat(ask("DELETE /subjects/b")).endsWith("delete{name=b}\n");
        assertThat(ask("PATCH /subjects/a/b")).endsWith("any{}\n");
        assertThat(ask("GET /subjects/a")).contains(" 405 ", "Allow: DELETE, PUT");
        assertThat(ask("GET /other")).contains(" 404 ", "Nothing here");
        assertThat(router.add(List.of("GET", "PUT"), subject, saying("again"))).isFalse();

        router.remove(subject, delete);
        assertThat(ask("DELETE /subjects/b")).contains(" 405 ", "Allow: PUT");
    }

    @Test
    void aRefusalKeepsItsStatusAndABugIs500() throws IOException {
        router.add(
                List.of("GET"),
                new RequestPath("/refused"),
                (request, path, parameters) -> CompletableFuture.failedFuture(new HttpRefusal(409, "Taken")));
        router.add(List.of("GET"), new RequestPath("/broken"), (request, path, parameters) -> {
            throw new IllegalStateException("bug");
        });

        assertThat(ask("GET /refused")).contains(" 409 ").endsWith("Taken\n");
        assertThat(ask("GET /broken")).contains(" 500 ", "bug");
        assertThat(ask("GET /" + "a".repeat(2000))).contains(" 414 ");
    }

    @Test
    void aReplyThatFailsHalfWayCannotPassForAWholeOne() {
        AtomicBoolean begun = new AtomicBoolean();
        router.add(
                List.of("GET"),
                RequestPath.exact("/"),
                (request, path, parameters) ->
                        CompletableFuture.completedFuture(HttpReply.inPieces(200, HttpReply.TEXT, out -> {
                            if (begun.getAndSet(true)) {
                                throw new IOException("the source failed");
                            }
                            out.write('a');
                            return true;
                        })));
        var request = HttpRequest.newBuilder(
                        URI.create("http://127.0.0.1:" + port.socket().getLocalPort()))
                .build();

        assertThatThrownBy(() -> HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString()))
                .isInstanceOf(IOException.class);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anErrorWhileAReplyIsMadeEndsTheRequest(int soundPieces) throws IOException {
        AtomicInteger made = new AtomicInteger();
        router.add(
                List.of("GET"),
                RequestPath.exact("/"),
                (request, path, parameters) ->
                        CompletableFuture.completedFuture(HttpReply.inPieces(200, HttpReply.TEXT, out -> {
                            if (made.getAndIncrement() == soundPieces) {
                                throw new NoClassDefFoundError("a library is missing");
                            }
                            out.write('a');
                            return true;
                        })));

        assertThat(ask("GET /")).contains(soundPieces == 0 ? " 500 " : " 200 ");
    }

    @Test
    void aConnectionOverTheLimitIsClosed() throws IOException {
        try (Socket first = connect();
                Socket second = connect()) {
            await().until(() -> server.connections() == 2);
            try (Socket third = connect()) {
                assertThat(third.getInputStream().read()).isEqualTo(-1);
            }
            for (Socket served : List.of(first, second)) {
                served.getOutputStream().write("GET / HTTP/1.0\r\n\r\n".getBytes(UTF_8));
                assertThat(served.getInputStream().read()).isEqualTo('H');
            }
        }
    }
}
