package dev.weir.connectors.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The client components against the server input, in a running pipeline on loopback. */
class HttpTest {
    private static Pipeline server;
    private static String url;

    private final ComponentTester tester = new ComponentTester();

    @BeforeAll
    static void serve() throws Exception {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            url = "http://127.0.0.1:" + free.getLocalPort();
        }
        server = PipelineConfig.fromText("""
                        http: {address: '%s'}
                        input:
                          http_server:
                            path: /nets/{net}
                            sync_response: {headers: {X-Net: '${! @net }'}}
                        pipeline:
                          processors:
                            - mapping: root = [content().uppercase().string(), @q, @Authorization].filter(v -> v != null).join(" ")
                        output:
                          switch:
                            cases:
                              - {check: '@net == "bad"', output: {reject: no such net}}
                              - {output: {sync_response: {}}}
                        """.formatted(url.substring("http://".length())))
                .load()
                .start();
        for (int waits = 0; !server.isReady() && waits < 3000; waits++) {
            Thread.sleep(10);
        }
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @AfterEach
    void closeComponents() {
        tester.close();
    }

    private List<Message> request(String path, String fields, String... texts) throws InterruptedException {
        return tester.processor("http: {url: '%s%s', retries: 0, %s}".formatted(url, path, fields))
                .process(Stream.of(texts).map(Message::of).toList())
                .get(0);
    }

    @Test
    void theResponseReplacesTheMessageWithItsStatusAndChosenHeaders() throws InterruptedException {
        Message response = request(
                        "/nets/ak?q=a%20b",
                        "extract_headers: {include_prefixes: [x-]}, basic_auth: {enabled: true, username: u, password: p}",
                        "quake")
                .get(0);

        assertThat(response.text()).isEqualTo("QUAKE a b Basic dTpw");
        assertThat(response.metadata()).isEqualTo(Map.of("http_status_code", 200L, "x-net", "ak"));
    }

    @Test
    void whatGoAcceptsInAUrlOrAsAHeaderIsAccepted() throws InterruptedException {
        assertThat(request(
                                "/nets/ak?q=${! content() }",
                                "headers: {Host: api.example.com, Connection: close}",
                                "a|{b} 5%")
                        .get(0)
                        .text())
                .isEqualTo("A|{B} 5% a|{b} 5%");
    }

    @Test
    void anErrorThatEchoesTheRequestHoldsNoSecret() throws InterruptedException {
        Message response = request(
                        "/nets/ak?q=QUERY-S3CRET",
                        "drop_on: [200], headers: {Authorization: Bearer HEADER-S3CRET}",
                        "x")
                .get(0);

        assertThat(response.error()).contains("Error: X ***").doesNotContain("S3CRET");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parallel: true", "batch_as_multipart: true"})
    void aBatchKeepsItsOrder(String fields) throws InterruptedException {
        assertThat(request("/nets/ak", fields, "a", "b\r\n", "c"))
                .extracting(Message::text)
                .containsExactly("A", "B\r\n", "C");
    }

    @ParameterizedTest
    @CsvSource({"/nets/bad, '', 502, no such net", "/nets/a/b, '', 404, Not found", "/nets/ak, 'verb: PUT', 405, method"
    })
    void aFailedRequestFlagsItsMessageAndQuotesNoToken(String path, String fields, long status, String words)
            throws InterruptedException {
        Message message = request(path + "?token=secret", fields, "kept").get(0);

        assertThat(message.text()).isEqualTo("kept");
        assertThat(message.metadata()).containsEntry("http_status_code", status);
        assertThat(message.error()).contains(words).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({"1024, ''", "1025, 'the responses to the batch are larger than pipeline.max_bytes, 1024 bytes'"})
    void aResponseBeyondTheByteBudgetFlagsItsMessage(int bytes, String error) throws InterruptedException {
        List<Message> results = new CopyOnWriteArrayList<>();
        Component keep = Component.processor(
                "keep",
                "",
                Type.block(),
                (config, context) -> Processor.forEach(message -> {
                    results.add(message);
                    return null;
                }));
        try (Pipeline client = PipelineConfig.fromText("""
                input: {generate: {count: 1, mapping: 'root = "a".repeat(%d)'}}
                pipeline: {max_bytes: 1KiB, processors: [http: {url: '%s/nets/ak', retries: 0}, keep: {}]}
                output: {drop: {}}""".formatted(bytes, url))
                .component(keep)
                .load()
                .start()) {
            assertThat(client.awaitEnd()).isEmpty();
        }

        assertThat(results.get(0).text()).isEqualTo((error.isEmpty() ? "A" : "a").repeat(bytes));
        assertThat(Objects.toString(results.get(0).error(), "")).endsWith(error);
    }

    @Test
    void theOutputDoesNotSendAgainBecauseOfALargeResponse() throws InterruptedException {
        long before = server.count("input_received");
        try (Pipeline client =
                PipelineConfig.fromText("""
                input: {generate: {count: 1, mapping: 'root = "a".repeat(100000)'}}
                pipeline: {max_bytes: 1KiB}
                output: {fallback: [http_client: {url: '%s/nets/ak', retries: 1, retry_period: 1ms}, drop: {}]}""".formatted(url)).load().start()) {
            assertThat(client.awaitEnd()).isEmpty();
        }

        assertThat(server.count("input_received") - before).isOne();
    }

    @Test
    void theOutputRetriesAndThenStopsAtTheFailedMessage() {
        Output output = tester.output(
                "http_client: {url: '%s/nets/${! content() }', retries: 2, retry_period: 1ms}".formatted(url));
        long before = server.count("input_received");

        assertThatThrownBy(() -> output.write(
                        Stream.of("ak", "bad", "us").map(Message::of).toList()))
                .isInstanceOfSatisfying(
                        PartialWriteException.class,
                        failure -> assertThat(failure.failures()).containsOnlyKeys(1));
        assertThat(server.count("input_received") - before).isEqualTo(4);
    }
}
