package dev.weir.systemtests.connectors;

import dev.weir.harness.Ports;
import dev.weir.harness.RestartableServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.io.TempDir;

class HttpContractTest {
    private static RecordingWebServer web;

    private final int port = Ports.free();

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        web = RecordingWebServer.start(directory);
    }

    @AfterAll
    static void stopServer() {
        web.close();
    }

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
        @Override
        protected Destination destination() {
            return Destination.SEQUENCE;
        }

        @Override
        protected Optional<RestartableServer> server() {
            return Optional.of(web);
        }

        @Override
        protected void create() throws IOException {
            web.create(name);
        }

        @Override
        protected String output() {
            return "http_client: {url: 'http://127.0.0.1:%d/?%s', retries: 0, timeout: 1m}".formatted(web.port(), name);
        }

        @Override
        protected Optional<String> outputThatRefusesBadSamples() {
            return Optional.of(output().replace("/?", "/strict?"));
        }

        @Override
        protected Optional<String> outputWithWrongSecret() {
            return Optional.of(output().replace("http://", "http://me:" + WRONG_SECRET + "@"));
        }

        @Override
        protected List<Integer> read() throws IOException {
            return web.read(name);
        }
    }
}
