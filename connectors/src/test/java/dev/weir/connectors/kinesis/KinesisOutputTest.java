package dev.weir.connectors.kinesis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.weir.bloblang.Json;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Against a server that only records: kinesis-local takes about a second of CPU time for each megabyte. */
class KinesisOutputTest {
    private static final String CBOR = "aws.cborEnabled";

    private final List<List<String>> requests = new CopyOnWriteArrayList<>();

    @Test
    void aBatchIsSplitByBytesAndByCount() throws Exception {
        List<String> texts = IntStream.range(0, 520)
                .mapToObj(n -> n + " ".repeat(n < 7 ? 900_000 : 0))
                .toList();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::record);
        server.start();
        System.setProperty(CBOR, "false");

        try (ComponentTester tester = new ComponentTester()) {
            tester.output("""
                    aws_kinesis:
                      stream: events
                      endpoint: http://127.0.0.1:%d
                      region: us-east-1
                      credentials: {id: weir, secret: weir-test-secret}
                      partition_key: ${! this }""".formatted(server.getAddress().getPort()))
                    .write(texts.stream().map(Message::of).toList());
        } finally {
            System.clearProperty(CBOR);
            server.stop(0);
        }

        assertThat(requests).extracting(List::size).containsExactly(5, 500, 15);
        assertThat(requests.stream().flatMap(List::stream).toList().equals(texts))
                .as("each record once, whole and in order")
                .isTrue();
    }

    @SuppressWarnings("unchecked") // The API's requests are objects.
    private void record(HttpExchange exchange) throws IOException {
        var request = (Map<String, Object>) Json.parse(exchange.getRequestBody().readAllBytes());
        Map<String, Object> answer = Map.of();
        if (request.get("Records") instanceof List<?> records) {
            requests.add(records.stream()
                    .map(record -> (String) ((Map<String, Object>) record).get("Data"))
                    .map(data -> new String(Base64.getDecoder().decode(data), UTF_8))
                    .toList());
            answer = Map.of("Records", Collections.nCopies(records.size(), Map.of("SequenceNumber", "1")));
        }
        byte[] body = Json.write(answer);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
        exchange.close();
    }
}
