package dev.weir.connectors.http;

import static dev.weir.connectors.http.ScriptedServer.utf8;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.bloblang.Json;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.PipelineConfig;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The {@code http_server} input, spoken to byte for byte. */
class HttpServerTest {
    private final List<Message> written = new CopyOnWriteArrayList<>();
    private volatile CountDownLatch gate = new CountDownLatch(0);
    private int port;
    private Pipeline pipeline;

    @AfterEach
    void stop() {
        gate.countDown();
        if (pipeline != null) {
            pipeline.close();
        }
    }

    private void start(String fields, String rest) throws Exception {
        startWith("input: {http_server: {%s}}\n%s"
                .formatted(fields, rest.contains("output:") ? rest : rest + "\noutput: {keep: {}}"));
    }

    private void startWith(String config) throws Exception {
        try (ServerSocket free = new ServerSocket(0, 0, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        Output keep = new Output() {
            @Override
            public OutputPolicy policy() {
                return OutputPolicy.of(OutputPolicy.Order.KEPT);
            }

            @Override
            public void write(List<Message> batch) throws InterruptedException {
                gate.await();
                written.addAll(batch);
            }
        };
        pipeline = PipelineConfig.fromText("http: {address: '127.0.0.1:%d'}\n%s".formatted(port, config))
                .component(Component.output("keep", "", Type.block(), (none, context) -> keep))
                .load()
                .start();
        while (!pipeline.isReady()) {
            Thread.sleep(10);
        }
    }

    private Socket begin(String target, String body, String... headers) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
        socket.setSoTimeout(60_000);
        String lines = Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining());
        String length =
                lines.matches("(?s).*(Content-Length|chunked).*") ? "" : "Content-Length: " + body.length() + "\r\n";
        socket.getOutputStream()
                .write("POST %s HTTP/1.1\r\nHost: my_host\r\nConnection: close\r\n%s%s\r\n%s"
                        .formatted(target, lines, length, body)
                        .getBytes(ISO_8859_1));
        return socket;
    }

    private static String finish(Socket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), ISO_8859_1);
        }
    }

    private String post(String target, String body, String... headers) throws IOException {
        return finish(begin(target, body, headers));
    }

    @Test
    void headersQueryPathAndCookiesKeepTheirBytes() throws Exception {
        start("path: '/in/{name}'", "");

        String answer = post(
                "/in/a;b%20%C3%BC+%25?q=a|{b}^[c]&q=2&k=%C8&u=" + utf8("é") + "&p=5%&s=a+b%2B&flag",
                "body",
                "x-city: " + utf8("Zürich 東京 à"),
                "X-Raw: \u00c9",
                "Content-Type: Application/JSON",
                "Cookie: one=\"1\"; two=a=b; http_server_verb=PUT");

        assertThat(answer).startsWith("HTTP/1.1 200");
        Map<String, Object> metadata = written.get(0).metadata();
        assertThat(metadata)
                .containsAllEntriesOf(
                        Map.of("q", "a|{b}^[c]", "u", "é", "p", "5%", "s", "a b+", "flag", "", "name", "a;b ü+%"))
                .containsAllEntriesOf(
                        Map.of("X-City", "Zürich 東京 à", "Content-Type", "Application/JSON", "one", "1", "two", "a=b"))
                .containsAllEntriesOf(Map.of("http_server_verb", "POST", "http_server_remote_ip", "127.0.0.1"));
        assertThat(Json.toBytes(metadata.get("k"))).containsExactly(0xc8);
        assertThat(Json.toBytes(metadata.get("X-Raw"))).containsExactly(0xc9);
        assertThat(post("/in/a?k=\u00c8", "")).startsWith("HTTP/1.1 400");
        assertThat(post("/in/%2E%2E", "")).startsWith("HTTP/1.1 400");
        assertThat(written).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({"::1", "2001:db8::1", "1:0:0:2::3", "1::2:0:0:3:4", "1:0:2:3:4:5:6:7", "10::", "::"})
    void anIpv6AddressIsWrittenAsInGo(String address) throws Exception {
        assertThat(RequestMessages.textOf(InetAddress.getByName(address))).isEqualTo(address);
    }

    @Test
    void credentialsAreReadableButNoRuleForAllMetadataCopiesThem() throws Exception {
        try (ScriptedServer all = new ScriptedServer(request -> ScriptedServer.response("200 OK", ""));
                ScriptedServer named = new ScriptedServer(request -> ScriptedServer.response("200 OK", ""))) {
            start("sync_response: {metadata_headers: {include_prefixes: ['']}}", """
                    pipeline:
                      processors:
                        - mapping: |
                            meta tenant = "ours"
                            root = [[@Authorization, @session].join(" ").length()]
                        - unarchive: {format: json_array}
                    output:
                      broker:
                        outputs:
                          - http_client: {url: '%s', metadata: {include_patterns: ['.*']}}
                          - http_client: {url: '%s', metadata: {include_patterns: ['.*', ^Authorization$]}}
                          - sync_response: {status: 201}""".formatted(all.url(), named.url()));

            String answer = post(
                    "/post",
                    "a longer body",
                    "Authorization: A-S3CRET",
                    "Proxy-Authorization: P-S3CRET",
                    "Cookie: session=C-S3CRET; tenant=x",
                    "X-Id: 7");

            assertThat(List.of(answer, all.requests.get(0)))
                    .allSatisfy(text -> assertThat(text)
                            .contains("X-Id: 7", "tenant: ours")
                            .doesNotContain("S3CRET")
                            .endsWith("\r\n\r\n17"));
            assertThat(named.requests.get(0)).contains("A-S3CRET").doesNotContain("P-S3CRET", "C-S3CRET");
        }
    }

    @Test
    void aResponseHasItsStatusAndHeadersAndOneThatFailsIsLeftOut() throws Exception {
        start(
                "sync_response: {status: '${! this.s }', headers: {X-City: '${! this.c }', X-Bad: '${! this.c.number() }'}}",
                "output: {sync_response: {}}");

        assertThat(post("/post", utf8("{\"s\":201,\"c\":\"東京\"}")))
                .startsWith("HTTP/1.1 201")
                .contains("X-City: " + utf8("東京") + "\r\n", "Content-Type: text/plain; charset=utf-8")
                .doesNotContain("X-Bad");
        assertThat(post("/post", "{\"s\":\"ok\"}")).startsWith("HTTP/1.1 502").contains("status is not a number");
    }

    @Test
    void aMessageThatFailedIsNoResponse() throws Exception {
        start(
                "",
                "pipeline: {processors: [mutation: root.card = this.card.slice(-4), sync_response: {}, mapping: root = deleted()]}");

        assertThat(post("/post", "{\"card\":\"41112222\"}"))
                .startsWith("HTTP/1.1 200")
                .endsWith("\"2222\"}");
        assertThat(post("/post", "{\"card\":41112222,\"name\":\"Ann\"}"))
                .startsWith("HTTP/1.1 502")
                .doesNotContain("Ann");
    }

    @Test
    void multipartIsABatchAndABrokenOneIsRefusedWhole() throws Exception {
        start("", "");
        String type = "Content-Type: Multipart/mixed; Boundary=\"b\"";
        String parts =
                "--b\r\n\r\none\r\n-bx\r\n--b\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n=24=\r\n5\r\n6\r\n";

        assertThat(post("/post", parts + "--b--", type)).startsWith("HTTP/1.1 200");
        assertThat(post("/post", parts, type)).startsWith("HTTP/1.1 400");
        assertThat(post("/post", "x", "Content-Type: multipart/mixed"))
                .startsWith("HTTP/1.1 400")
                .contains("no boundary");
        assertThat(post("/post", "--b\r\n\r\n\r\n".repeat(100_001) + "--b--", type))
                .startsWith("HTTP/1.1 400");
        assertThat(written).extracting(Message::text).containsExactly("one\r\n-bx", "$5\r\n6");
    }

    @Test
    void inputsShareAPortAndTheMostSpecificPathWins() throws Exception {
        startWith("""
                input:
                  broker:
                    inputs:
                      - {http_server: {path: /}, processors: [mapping: root = "rest"]}
                      - {http_server: {path: '/a/{id:[0-9]{2}}/one'}, processors: [mapping: root = "one " + @id]}
                      - {http_server: {path: '/a/{id}/two'}, processors: [mapping: root = "two " + @id]}
                output: {sync_response: {}}""");

        assertThat(post("/a/12/one", "")).endsWith("one 12");
        assertThat(post("/a/x/two", "")).endsWith("two x");
        assertThat(post("/a/x/one", "")).endsWith("rest");
    }

    @Test
    void aBodyThatIsTooLargeOrCutShortIsRefused() throws Exception {
        start("", "pipeline: {max_bytes: 4KiB}");

        assertThat(post("/post", "", "Content-Length: 1000000000")).startsWith("HTTP/1.1 413");
        assertThat(post("/post", "401\r\n" + "a".repeat(1025) + "\r\n0\r\n\r\n", "Transfer-Encoding: chunked"))
                .startsWith("HTTP/1.1 413");
        Socket cut = begin("/post", "abc", "Content-Length: 9");
        cut.shutdownOutput();
        assertThat(finish(cut)).doesNotStartWith("HTTP/1.1 200");
        assertThat(post("/post", "a".repeat(1024))).startsWith("HTTP/1.1 200");
        assertThat(written).hasSize(1);
    }

    @Test
    void requestsBeyondTheRateLimitGet429() throws Exception {
        start("rate_limit: slow", "rate_limit_resources: [{label: slow, local: {count: 1, interval: 1h}}]");

        assertThat(post("/post", "1")).startsWith("HTTP/1.1 200");
        assertThat(post("/post", "2")).startsWith("HTTP/1.1 429").containsPattern("Retry-After: 3[56]\\d\\d\r\n");
        assertThat(written).hasSize(1);
    }

    @Test
    void farMoreRequestsThanThreadsWaitAtOnce() throws Exception {
        start("timeout: 1m", "output: {broker: {outputs: [keep: {}], batching: {count: 300, period: 1h}}}");
        List<Socket> waiting = new ArrayList<>();
        for (int n = 0; n < 300; n++) {
            waiting.add(begin("/post", "" + n));
        }

        for (Socket socket : waiting) {
            assertThat(finish(socket)).startsWith("HTTP/1.1 200");
        }
        assertThat(written).hasSize(300);
    }

    @Test
    void aRequestTimesOutAlsoWhileThePipelineIsFull() throws Exception {
        gate = new CountDownLatch(1);
        start("timeout: 100ms", "pipeline: {max_bytes: 4KiB}");

        for (int n = 0; n < 12; n++) {
            assertThat(post("/post", "a".repeat(1000))).startsWith("HTTP/1.1 408");
        }
        gate.countDown();
        pipeline.close();

        assertThat(written)
                .as("those that were still in the queue are withdrawn")
                .hasSizeBetween(1, 11);
    }

    @Test
    void aStopAnswersTheRequestsThatItHasTaken() throws Exception {
        start("timeout: 1m", "output: {broker: {outputs: [keep: {}], batching: {count: 2, period: 1h}}}");
        Socket socket = begin("/post", "1");
        while (pipeline.count("input_received") == 0) {
            Thread.sleep(10);
        }

        pipeline.close();

        assertThat(finish(socket)).startsWith("HTTP/1.1 200");
        assertThat(written).hasSize(1);
    }
}
