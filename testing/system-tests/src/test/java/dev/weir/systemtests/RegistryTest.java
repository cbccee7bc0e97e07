package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;
import dev.weir.pipeline.ComponentTester;
import dev.weir.pipeline.api.Message;
import dev.weir.schemas.SchemaFormat;
import dev.weir.schemas.SchemaText;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The registry of one node, over HTTP. Its rules are tested in its own module. */
class RegistryTest {
    private static final SchemaText NUMBER = new SchemaText(SchemaFormat.AVRO, "\"long\"");

    @TempDir
    Path directory;

    static RegistryClient clientOf(String url) {
        return new RegistryClient(new HttpRegistryTransport(url, Optional.empty(), Map.of()));
    }

    private static Weir.Builder node() {
        return Weir.builder().http("127.0.0.1:0").set("shards", "1");
    }

    private static HttpResponse<String> post(String url, String body, String... headers) throws Exception {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create(url))
                                .headers(headers)
                                .POST(HttpRequest.BodyPublishers.ofString(body))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void bothPortsServeTheSameSchemasAlsoAfterAKill() throws Exception {
        String own = Ports.LOOPBACK + ":" + Ports.free();
        String subject = "google/a b+c;ü%.proto";
        // Three of them are more than one read of the topic.
        IntFunction<SchemaText> large = i -> new SchemaText(
                SchemaFormat.JSON, "{\"title\":\"" + Integer.toString(i).repeat(900_000) + "\"}");
        try (BrokerProcess broker = WeirProcess.serve(
                WeirProcess.fromClassPath(),
                directory,
                "--registry",
                own,
                "--set",
                "journal_checkpoint_bytes=1048576")) {
            RegistryClient registry = clientOf("http://" + own);
            broker.start();
            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> registry.subjects().isEmpty());
            assertThat(registry.register(subject, NUMBER, false)).isEqualTo(1);
            IntStream.range(0, 3).forEach(i -> registry.register("large", large.apply(i), false));
            broker.kill();

            broker.start();
            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> registry.subjects().equals(List.of(subject, "large")));
            RegistryClient mounted = clientOf(WeirProcess.httpUrl(broker) + "/registry");
            assertThat(mounted.version(subject, 1).schema()).isEqualTo(NUMBER);
            assertThat(mounted.schemaById(4)).isEqualTo(large.apply(2));
            assertThat(mounted.register("next", new SchemaText(SchemaFormat.AVRO, "\"int\""), false))
                    .isEqualTo(5);
            assertThat(HttpCalls.get("http://" + own + "/metrics").statusCode()).isEqualTo(404);
        }
    }

    @Test
    void aPipelineUsesItsNodesRegistry() throws Exception {
        Path result = directory.resolve("result");
        Files.writeString(
                Files.createDirectory(directory.resolve("pipelines")).resolve("p.yaml"), """
                input: {kafka_franz: {topics: [in], consumer_group: g}}
                pipeline:
                  processors:
                    - schema_registry_encode: {subject: in-value}
                    - schema_registry_decode: {}
                    - mapping: 'root = [@schema_id, this]'
                output: {file: {path: '%s'}}
                """.formatted(result));
        try (Weir weir = node().pipelines(directory.resolve("pipelines")).start()) {
            clientOf(weir.httpUrl() + "/registry").register("in-value", NUMBER, false);
            new CliFixture(weir.bootstrapServers(), "9007199254740993\n", false).out("topic produce in");
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(result).hasContent("[1,9007199254740993]"));
        }
    }

    @Test
    void loginsAndAclsApply() throws Exception {
        try (Weir weir = node().set("enable_sasl", "true")
                .set("bootstrap_user", "root:secret")
                .start()) {
            Function<String, RegistryClient> as =
                    login -> clientOf(weir.httpUrl().replace("//", "//" + login + "@") + "/registry");
            as.apply("root:secret").register("hidden-value", NUMBER, false);
            try (Admin admin = new Clients(weir.bootstrapServers())
                    .as("root", "secret", "SCRAM-SHA-256")
                    .admin()) {
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion(
                                "ann", new ScramCredentialInfo(ScramMechanism.SCRAM_SHA_256, 4096), "pw")))
                        .all()
                        .get();
                admin.createAcls(List.of(
                                new AclBinding(
                                        new ResourcePattern(ResourceType.TOPIC, "hers", PatternType.LITERAL),
                                        new AccessControlEntry(
                                                "User:ann", "*", AclOperation.WRITE, AclPermissionType.ALLOW)),
                                new AclBinding(
                                        new ResourcePattern(ResourceType.TOPIC, "hers", PatternType.LITERAL),
                                        new AccessControlEntry(
                                                "User:ann", "*", AclOperation.READ, AclPermissionType.ALLOW))))
                        .all()
                        .get();
            }
            var anonymous = HttpCalls.get(weir.httpUrl() + "/registry/subjects");
            assertThat(anonymous.body()).startsWith("{\"error_code\":401,");
            assertThat(anonymous.headers().firstValue("WWW-Authenticate")).isPresent();
            assertThatThrownBy(as.apply("ann:wrong")::subjects).hasMessageContaining("Log in");

            RegistryClient ann = as.apply("ann:pw");
            assertThatThrownBy(() -> ann.schemaById(1)).hasMessageContaining("needs the right to describe");
            var root = new ConsoleClient(weir.httpUrl(), "root:secret");
            root.post("create-topic", Map.of("name", "hers"));
            root.post("produce", Map.of("topic", "hers", "subject", "hidden-value", "value", "1"));
            assertThat(root.get("records?topic=hers").findValue("decoded")).isNotNull();
            assertThat(new ConsoleClient(weir.httpUrl(), "ann:pw")
                            .get("records?topic=hers")
                            .at("/records/0/value")
                            .toString())
                    .contains("bytes")
                    .doesNotContain("decoded");
            assertThat(ann.register("hers-key", NUMBER, false)).isEqualTo(1);
            assertThat(ann.subjects()).containsExactly("hers-key");
            assertThatThrownBy(() -> ann.deleteSubject("hers-key", false))
                    .hasMessageContaining("delete on the topic 'hers'");
        }
    }

    @Test
    void aPipelineAndTheCommandTrustTheCertificateThatTheyAreGiven() throws Exception {
        TlsIdentity identity = TlsIdentity.create(directory, "node");
        Path schema = Files.writeString(directory.resolve("n.avsc"), NUMBER.text());
        try (Weir weir = node().set("tls_cert_file", identity.certificate().toString())
                        .set("tls_key_file", identity.key().toString())
                        .start();
                var tester = new ComponentTester()) {
            String url = weir.httpUrl() + "/registry";
            assertThat(url).startsWith("https:");
            assertThatThrownBy(clientOf(url)::subjects).hasMessageContaining("certification path");
            WeirProcess.fromClassPath()
                    .with(
                            "schema",
                            "create",
                            "n",
                            schema.toString(),
                            "--registry",
                            url,
                            "--registry-ca",
                            identity.certificate().toString())
                    .run()
                    .orThrow();

            var decode = tester.processor("schema_registry_decode: {url: '%s', tls: {root_cas_file: '%s'}}"
                    .formatted(url, identity.certificate()));
            assertThat(decode.process(List.of(Message.of(new byte[] {0, 0, 0, 0, 1, 6})))
                            .get(0))
                    .map(Message::text)
                    .containsExactly("3");
        }
    }

    @Test
    void aPortThatIsOnlyForViewingTakesNoSchema() {
        try (Weir weir = node().set("console_access", "view").start()) {
            RegistryClient registry = clientOf(weir.httpUrl() + "/registry");
            assertThatThrownBy(() -> registry.register("s", NUMBER, false))
                    .hasMessageContaining("console_access=write");
            assertThat(registry.subjects()).isEmpty();
        }
        assertThatThrownBy(node().registry("0.0.0.0:0")::start).hasMessageContaining("no authentication");
    }

    @Test
    void aPageOfAnotherSiteCannotRegisterAndAHugeBodyIsRefused() throws Exception {
        try (Weir weir = node().start()) {
            String url = weir.httpUrl() + "/registry/subjects/s/versions";
            String body = "{\"schema\": \"[]\"}";
            assertThat(post(url, body, "Content-Type", "text/plain").statusCode())
                    .isEqualTo(415);
            assertThat(post(url, body, "Content-Type", "application/json", "Origin", "http://other.example")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(post(
                                    url,
                                    "{\"schema\": \"[" + " ".repeat(1_000_000) + "]\"}",
                                    "Content-Type",
                                    "application/json")
                            .body())
                    .contains("42201", "larger than");
            assertThat(HttpCalls.get(weir.httpUrl() + "/registry").body()).isEqualTo("{}");
            assertThat(new CliFixture(weir.bootstrapServers(), "", false).out("topic list"))
                    .doesNotContain("_schemas");
            assertThat(post(url, body, "Content-Type", "application/json").body())
                    .isEqualTo("{\"id\":1}");
        }
    }
}
