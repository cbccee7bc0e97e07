package dev.weir.systemtests.connectors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsServer;
import dev.weir.bloblang.Json;
import dev.weir.connectors.tls.TlsBlock;
import dev.weir.harness.OpenSearchServer;
import dev.weir.harness.Ports;
import dev.weir.harness.RestartableServer;
import dev.weir.harness.TlsIdentity;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.Pipeline;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.PartialWriteException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenSearchInterop extends OutputContract {
    private static OpenSearchServer search;

    @BeforeAll
    static void startServer(@TempDir Path directory) throws Exception {
        search = OpenSearchServer.start(directory, "-XX:TieredStopAtLevel=1");
    }

    @AfterAll
    static void stopServer() {
        search.close();
    }

    @Override
    protected Destination destination() {
        return Destination.SEQUENCE;
    }

    @Override
    protected Optional<RestartableServer> server() {
        return Optional.of(search);
    }

    @Override
    protected void create() throws Exception {
        search.call(
                "PUT",
                "/" + name,
                "{\"mappings\": {\"dynamic\": false, \"properties\": {\"n\": {\"type\": \"integer\"}}}}");
    }

    @Override
    protected String output() {
        return "opensearch: {urls: ['%s'], index: %s, action: index, id: '${! counter() }', max_in_flight: 4}"
                .formatted(search.url(), name);
    }

    @Override
    protected Optional<String> outputThatRefusesBadSamples() {
        // There is nothing to update.
        return Optional.of(output().replace("opensearch:", "elasticsearch:")
                .replace("action: index", "action: '${! if this.bad { \"update\" } else { \"index\" } }'"));
    }

    @Override
    protected List<Integer> read() throws Exception {
        return hits().stream()
                .map(hit -> Sample.numberIn(Json.write(Json.get(hit, "_source"))))
                .toList();
    }

    /** In the order in which the one shard took them. */
    private List<?> hits() throws Exception {
        search.call("POST", "/" + name + "/_refresh", "");
        String found = search.call(
                "POST",
                "/" + name + "/_search",
                "{\"size\": 10000, \"sort\": \"_seq_no\", \"_source\": {\"excludes\": \"pad\"}}");
        return (List<?>) Json.get(Json.parse(found.getBytes(UTF_8)), "hits.hits");
    }

    private List<String> documents() throws Exception {
        return hits().stream()
                .map(hit -> Json.get(hit, "_id") + "=" + Json.toText(Json.get(hit, "_source")))
                .toList();
    }

    /** Each message is its action, its id and its content, with a bar between them. */
    private void write(String component, String fields, String... messages) throws Exception {
        try (ComponentTester tester = new ComponentTester()) {
            Output output = tester.output(
                    "%s: {index: %s, action: '${! @action }', id: '${! @id }', %s}".formatted(component, name, fields));
            output.connect();
            output.write(Stream.of(messages)
                    .map(message -> message.split("\\|", 3))
                    .map(parts -> Message.of(parts[2]).withMetadata(Map.of("action", parts[0], "id", parts[1])))
                    .toList());
        }
    }

    private String urls() {
        return "urls: ['" + search.url() + "']";
    }

    @Test
    void justTheMessagesThatAreAtFaultAreRefused() throws Exception {
        create();
        assertThatThrownBy(() -> write(
                        "opensearch",
                        urls(),
                        "index|a|{\"n\":1}",
                        "index|b|{\"n\":\"text\"}",
                        "index|" + "c".repeat(600) + "|{}",
                        "index|d|{\n  \"n\": 4\n}",
                        "index|e|{}\n{\"delete\":{\"_index\":\"" + name + "\",\"_id\":\"a\"}}",
                        "delete|absent|",
                        "index|f|",
                        "update|u|{\"unknown\":1}",
                        "create|a|{\"n\":9}",
                        "other|g|{}",
                        "index|h|{\"n\":",
                        "create|\"i\n|{\"n\":11}"))
                .isInstanceOfSatisfying(PartialWriteException.class, refused -> {
                    assertThat(refused.failures()).containsOnlyKeys(1, 2, 4, 6, 7, 8, 9, 10);
                    assertThat(refused.failures().get(1)).hasMessageContaining("mapper_parsing_exception");
                });
        assertThat(documents()).containsExactly("a={\"n\":1}", "d={\"n\":4}", "\"i\n={\"n\":11}");
    }

    @Test
    void aDocumentTakesNothingAfterAMessageThatFailed() throws Exception {
        create();
        assertThatThrownBy(() -> write(
                        "opensearch",
                        urls(),
                        "index|a|{\"n\":1}",
                        "index|a|{\"n\":\"text\"}",
                        "index|b|{}",
                        "delete|a|",
                        "index|c|x",
                        "index|c|{}",
                        "index|b|{\"n\":2}"))
                .isInstanceOfSatisfying(
                        PartialWriteException.class,
                        refused -> assertThat(refused.failures()).containsOnlyKeys(1, 3, 4, 5));
        assertThat(documents()).containsExactly("a={\"n\":1}", "b={\"n\":2}");
    }

    @Test
    void anInputThatIsOrderedAsAWholeStillFillsARequest() throws Exception {
        create();
        Pipeline pipeline =
                startOutput(output().replace("max_in_flight: 4", "batching: {count: 200}"), "ordering: partition");
        send(Sample.range(0, 200));
        assertThat(read()).isEqualTo(Sample.numbers(0, 200));
        assertThat(pipeline.count("output_batch_sent")).isOne();
    }

    @Test
    void anUpdateMeansWhatItDoesUnderEachName() throws Exception {
        create();
        write(
                "elasticsearch",
                urls() + ", gzip_compression: true",
                "upsert|a|{\"x\":1}",
                "update|a|{\"y\":2}",
                "index|gone|{}");
        write("elasticsearch_v2", urls(), "upsert|a|{\"z\":3}", "delete|gone|");
        write("elasticsearch_v8", urls(), "index|b|{\"x\":1}", "upsert|b|{\"y\":2}", "update|b|{\"doc\":{\"z\":3}}");
        assertThat(documents()).containsExactly("a={\"x\":1,\"y\":2,\"z\":3}", "b={\"y\":2,\"z\":3}");
    }

    @Test
    void aNodeThatIsDownIsPassedOver() throws Exception {
        create();
        write(
                "opensearch",
                "urls: ['http://%s:%d,%s/']".formatted(Ports.LOOPBACK, Ports.free(), search.url()),
                "index|a|{}");
        assertThat(documents()).containsExactly("a={}");
    }

    /** OpenSearch's security plugin is not among its Maven artifacts, so a server that refuses everybody stands in. */
    @Test
    void aLoginGoesOnlyToAServerThatIsTrustedAndIsNeverShown(@TempDir Path directory) throws Exception {
        TlsIdentity identity = TlsIdentity.create(directory, "server");
        List<String> logins = new CopyOnWriteArrayList<>();
        HttpsServer guard = HttpsServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        guard.setHttpsConfigurator(
                new HttpsConfigurator(TlsBlock.serverContext(identity.certificate(), identity.key())));
        guard.createContext("/", exchange -> {
            logins.add(exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        guard.start();
        try {
            String urls = "urls: ['https://me:%s@%s:%d'], timeout: 1m"
                    .formatted(WRONG_SECRET, Ports.LOOPBACK, guard.getAddress().getPort());
            assertThatThrownBy(() -> write("opensearch", urls, "index|a|{}")).hasMessageContaining("PKIX");
            for (String fields : List.of(
                    "tls: {enabled: true, root_cas_file: '" + identity.certificate() + "'}",
                    "tls: {enabled: true, skip_cert_verify: true}, basic_auth: {enabled: true, username: a, password: b}",
                    "tls: {enabled: true, skip_cert_verify: true}, api_key: a2V5")) {
                assertThatThrownBy(() -> write("opensearch", urls + ", " + fields, "index|a|{}"))
                        .hasMessageContaining("answered 401")
                        .hasMessageNotContaining(WRONG_SECRET);
            }
        } finally {
            guard.stop(0);
        }
        assertThat(logins)
                .containsExactly(
                        "Basic " + Base64.getEncoder().encodeToString(("me:" + WRONG_SECRET).getBytes(UTF_8)),
                        "Basic YTpi",
                        "ApiKey a2V5");
    }
}
