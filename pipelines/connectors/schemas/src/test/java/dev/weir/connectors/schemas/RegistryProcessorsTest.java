package dev.weir.connectors.schemas;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.schemas.ExactJson;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegistryProcessorsTest {
    private static final String ORDER = """
            {"type": "record", "name": "Order", "fields": [{"name": "note", "type": ["null", "string"]},
              {"name": "price", "type": {"type": "bytes", "logicalType": "decimal", "precision": 5, "scale": 2}}]}""";
    private static final byte[] RECORD = HexFormat.of().parseHex("00000000070202610464ff");

    private final ComponentTester tester = new ComponentTester();
    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private volatile int outage;
    private HttpServer registry;

    @BeforeEach
    void start() throws IOException {
        registry = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        registry.createContext("/", exchange -> {
            String path = exchange.getRequestURI().getRawPath();
            byte[] body = (outage != 0
                            ? "No"
                            : answers.getOrDefault(path, "{\"error_code\": 40403, \"message\": \"Not here\"}"))
                    .getBytes(UTF_8);
            int status = outage != 0 ? outage : answers.containsKey(path) ? 200 : 404;
            requests.add(path + " " + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        registry.start();
        publish(7, ORDER);
    }

    @AfterEach
    void stop() {
        tester.close();
        registry.stop(0);
    }

    private void publish(int id, String schema) {
        String body = ExactJson.object().put("id", id).put("schema", schema).toString();
        answers.put("/schemas/ids/" + id, body);
        answers.put("/subjects/a%2Fb%20c/versions/latest", body);
    }

    private Processor processor(String name, String fields) {
        return tester.processor("schema_registry_%s: {url: 'http://127.0.0.1:%d/', %s}"
                .formatted(name, registry.getAddress().getPort(), fields));
    }

    private static Message run(Processor processor, byte[] content) throws InterruptedException {
        return processor
                .process(List.of(Message.of(content, Map.of("topic", "a/b c"))))
                .get(0)
                .get(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            avro: {}                                               | avro: {}                                             | {"note":{"string":"a"},"price":"dÿ"}
            avro_raw_json: true                                    | avro_raw_json: true                                  | {"note":"a","price":"dÿ"}
            avro: {raw_unions: true, preserve_logical_types: true} | avro: {raw_json: true, preserve_logical_types: true} | {"note":"a","price":258.55}
            """)
    void eachFormOfJsonGoesBothWays(String decoding, String encoding, String json) throws Exception {
        Message decoded = run(processor("decode", decoding), RECORD);
        assertThat(decoded.text()).isEqualTo(json);
        assertThat(decoded.metadata()).containsEntry("schema_id", 7L);
        assertThat(run(processor("encode", "subject: '${! @topic }', " + encoding), decoded.bytes())
                        .bytes())
                .isEqualTo(RECORD);
    }

    @Test
    void aSchemaIsAskedForOnceAndWithTheLogin() throws Exception {
        Processor decode =
                processor("decode", "basic_auth: {enabled: true, username: a, password: b}, default_schema_id: 7");
        assertThat(run(decode, Arrays.copyOfRange(RECORD, 5, RECORD.length)).text())
                .isEqualTo(run(decode, RECORD).text())
                .contains("note");
        assertThat(requests).containsExactly("/schemas/ids/7 Basic YTpi");
    }

    @Test
    void whatCanNeverWorkIsFlaggedAndUnchanged() throws Exception {
        Processor decode = processor("decode", "avro: {}");
        assertThat(run(decode, new byte[] {0, 0, 0, 0, 8}).error()).contains("Not here");
        assertThat(run(decode, "{}".getBytes(UTF_8)).error()).contains("does not begin with a zero byte");
        Message cut = run(decode, Arrays.copyOf(RECORD, 7));
        assertThat(cut.error()).contains("/note");
        assertThat(cut.bytes()).hasSize(7);
        assertThat(run(processor("encode", "subject: other"), "{}".getBytes(UTF_8))
                        .error())
                .contains("Not here");
        assertThat(run(processor("encode", "subject: a/b c"), "{}".getBytes(UTF_8))
                        .error())
                .contains("/note");
    }

    @ParameterizedTest
    @ValueSource(ints = {503, 401, 404})
    void messagesWaitForARegistryThatCannotBeAsked(int status) throws Exception {
        outage = status;
        Processor decode = processor("decode", "avro: {}");
        var decoded = new FutureTask<>(() -> run(decode, RECORD));
        new Thread(decoded).start();
        await().until(() -> requests.size() >= 2);
        assertThat(decoded).isNotDone();
        outage = 0;
        assertThat(decoded.get().error()).isNull();
        assertThat(decoded.get().text()).contains("note");
    }

    @Test
    @Timeout(10)
    void aSubjectThatNoUrlCanHoldFlagsItsMessageAndDoesNotWait() throws Exception {
        outage = 400;
        Processor encode = processor("encode", "subject: '${! content().string() }'");
        for (String subject : List.of("..", "a\0b", "x".repeat(100_000))) {
            assertThat(run(encode, subject.getBytes(UTF_8)).error()).contains("A subject cannot");
        }
    }

    @Test
    void theEncoderFollowsItsSubjectAndOutlastsAnOutage() throws Exception {
        Processor encode = processor("encode", "subject: a/b c, refresh_period: 0s");
        publish(8, "\"int\"");
        assertThat(run(encode, new byte[] {'1'}).bytes()).containsExactly(0, 0, 0, 0, 8, 2);
        publish(9, "\"long\"");
        assertThat(run(encode, new byte[] {'1'}).bytes()).containsExactly(0, 0, 0, 0, 9, 2);
        outage = 503;
        assertThat(run(encode, new byte[] {'1'}).bytes()).containsExactly(0, 0, 0, 0, 9, 2);
    }
}
