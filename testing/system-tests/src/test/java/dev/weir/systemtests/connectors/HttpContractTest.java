package dev.weir.systemtests.connectors;

import com.sun.net.httpserver.HttpServer;
import dev.weir.harness.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Nested;

class HttpContractTest {
    private final int port = Ports.free();

    @Nested
    class ServerIn extends InputContract {
        @Override
        protected Source source() {
            return Source.ANSWERED;
        }

        @Override
        protected String input() {
            return "http_server: {address: '127.0.0.1:" + port + "', timeout: 2m}";
        }

        @Override
        protected void feed(List<Sample> samples) throws IOException, InterruptedException {
            HttpClient client =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            for (Sample sample : samples) {
                HttpRequest request = HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/post"))
                        .POST(HttpRequest.BodyPublishers.ofString(sample.json()))
                        .build();
                // The sender is who tries a refused message again.
                while (client.send(request, HttpResponse.BodyHandlers.discarding())
                                .statusCode()
                        == 502) {
                    Thread.sleep(10);
                }
            }
        }
    }

    @Nested
    class ClientOut extends OutputContract {
        private final Queue<Integer> received = new ConcurrentLinkedQueue<>();
        private HttpServer server;

        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected void create() throws IOException {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 128);
            server.createContext("/", exchange -> {
                int n = Sample.numberIn(exchange.getRequestBody().readAllBytes());
                boolean refused = exchange.getRequestHeaders().containsKey("Authorization")
                        || (exchange.getRequestURI().getPath().equals("/strict") && new Sample(n, 0).isBad());
                if (!refused) {
                    received.add(n);
                }
                exchange.sendResponseHeaders(refused ? 403 : 204, -1);
                exchange.close();
            });
            server.start();
        }

        @AfterEach
        void stopServer() {
            if (server != null) {
                server.stop(0);
            }
        }

        @Override
        protected String output() {
            return "http_client: {url: 'http://127.0.0.1:" + port + "/', timeout: 1m}";
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of("http_client: {url: 'http://127.0.0.1:" + port + "/strict', retries: 0, timeout: 1m}");
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(
                    "http_client: {url: 'http://me:" + WRONG_SECRET + "@127.0.0.1:" + port + "/', retries: 0}");
        }

        @Override
        protected List<Integer> read() {
            return List.copyOf(received);
        }
    }
}
