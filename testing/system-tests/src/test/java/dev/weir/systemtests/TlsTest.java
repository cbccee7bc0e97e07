package dev.weir.systemtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.embedded.WeirStartException;
import dev.weir.harness.Clients;
import dev.weir.harness.Ports;
import dev.weir.harness.TlsIdentity;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.FindCoordinatorRequestData;
import org.apache.kafka.common.requests.FindCoordinatorRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TlsTest {
    @TempDir
    static Path keys;

    private static TlsIdentity server;
    private static TlsIdentity other;

    @BeforeAll
    static void createKeys() throws Exception {
        server = TlsIdentity.create(keys, "server");
        other = TlsIdentity.create(keys, "other");
    }

    private static Weir.Builder serving(TlsIdentity identity) {
        return Weir.builder()
                .set("shards", "1")
                .set("tls_cert_file", identity.certificate().toString())
                .set("tls_key_file", identity.key().toString());
    }

    private static int statusOf(String url, TlsIdentity trusted) throws Exception {
        return get(url, trusted, null).statusCode();
    }

    private static KeyManager[] showing(String name) throws Exception {
        char[] password = TlsIdentity.STORE_PASSWORD.toCharArray();
        KeyManagerFactory own = KeyManagerFactory.getInstance("PKIX");
        own.init(KeyStore.getInstance(keys.resolve(name + ".p12").toFile(), password), password);
        return own.getKeyManagers();
    }

    private static HttpResponse<String> get(String url, TlsIdentity trusted, KeyManager[] own) throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream in = Files.newInputStream(trusted.certificate())) {
            store.setCertificateEntry(
                    "it", CertificateFactory.getInstance("X.509").generateCertificate(in));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext tls = SSLContext.getInstance("TLS");
        tls.init(own, trust.getTrustManagers(), null);
        return HttpClient.newBuilder()
                .sslContext(tls)
                .build()
                .send(
                        HttpRequest.newBuilder(URI.create(url))
                                .timeout(Duration.ofSeconds(20))
                                .build(),
                        HttpResponse.BodyHandlers.ofString());
    }

    @Test
    void recordsComeBackFromFilesAndEachListenerNamesItself() throws Exception {
        String inner = Ports.LOOPBACK + ":" + Ports.free();
        int hidden = Ports.free();
        try (Weir weir = serving(server)
                .set("listeners", "inner://" + inner + ",mapped://127.0.0.1:" + hidden)
                .set("advertised_listeners", "mapped://localhost:1")
                .set("plaintext_listeners", "inner,mapped")
                .start()) {
            Clients secure = server.trustedAt(weir.bootstrapServers());
            TopicPartition partition = secure.createTopic("t", 1, Map.of()).get(0);
            // More than a lane keeps in memory.
            List<String> values = IntStream.range(0, 40)
                    .mapToObj(i -> (i + " ").repeat(130_000))
                    .toList();
            Topics.write(secure, partition, "none", values);

            assertThat(Topics.read(secure, partition).equals(values)).isTrue();
            try (Admin plain = new Clients(inner).admin()) {
                assertThat(plain.describeCluster().nodes().get())
                        .map(node -> node.host() + ":" + node.port())
                        .containsOnly(inner);
                assertThat(plain.describeMetadataQuorum()
                                .quorumInfo()
                                .get()
                                .nodes()
                                .values())
                        .flatMap(node -> node.endpoints())
                        .map(endpoint -> endpoint.listener())
                        .containsExactly("SSL");
            }
            Wire mapped = new Wire("127.0.0.1:" + hidden);
            assertThat(mapped.exchange(MetadataRequest.Builder.allTopics().build())
                            .toString())
                    .contains("host='localhost', port=1,");
            assertThat(mapped.exchange(new FindCoordinatorRequest.Builder(new FindCoordinatorRequestData().setKey("g"))
                                    .build((short) 3))
                            .toString())
                    .contains("host='localhost', port=1,");
            assertThat(new CliFixture(weir.bootstrapServers(), "", false).failure("topic list --timeout 1"))
                    .contains("--tls");
            assertThat(new CliFixture(weir.bootstrapServers(), "", false).failure("topic list --tls"))
                    .contains("no trusted authority", "--tls-ca");
        }
    }

    @Test
    void aResponseFromSeveralFilesArrivesInOrder() throws Exception {
        try (Weir weir = serving(server).start()) {
            Clients secure = server.trustedAt(weir.bootstrapServers());
            List<TopicPartition> partitions = secure.createTopic("t", 4, Map.of());
            List<String> values = IntStream.range(0, 40)
                    .mapToObj(i -> (i + " ").repeat(50_000))
                    .toList();
            for (TopicPartition partition : partitions) {
                Topics.write(secure, partition, "none", values);
            }

            List<List<String>> read = partitions.stream()
                    .<List<String>>map(unused -> new ArrayList<>())
                    .toList();
            try (var consumer = secure.consumer(Map.of())) {
                consumer.assign(partitions);
                while (read.stream().anyMatch(each -> each.size() < values.size())) {
                    var records = consumer.poll(Topics.PATIENCE);
                    assertThat(records.count()).isPositive();
                    records.forEach(record -> read.get(record.partition()).add(new String(record.value(), UTF_8)));
                }
            }
            assertThat(read.stream().allMatch(values::equals)).isTrue();
        }
    }

    @Test
    void aRenewedCertificateIsServedWithoutARestart() throws Exception {
        var live = new TlsIdentity(
                Files.copy(server.certificate(), keys.resolve("live.crt")),
                Files.copy(server.key(), keys.resolve("live.key")));
        try (Weir weir = serving(live).http("127.0.0.1:0").start()) {
            CliFixture cli = new CliFixture(weir.bootstrapServers(), "", false);
            assertThat(cli.failure("topic list --tls-ca %s", other.certificate()))
                    .contains("TLS with", "failed");

            Files.copy(other.certificate(), live.certificate(), StandardCopyOption.REPLACE_EXISTING);
            await("half a renewal changes nothing")
                    .during(Duration.ofMillis(1200))
                    .until(() -> statusOf(weir.httpUrl() + "/health", server) == 200);
            Files.copy(other.key(), live.key(), StandardCopyOption.REPLACE_EXISTING);

            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> statusOf(weir.httpUrl() + "/metrics", other) == 200);
            await().atMost(Topics.PATIENCE)
                    .until(() -> cli.run("topic list --tls-ca %s", other.certificate())
                                    .exitCode()
                            == 0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"required", "optional"})
    void aClientCertificateNamesItsUser(String need) throws Exception {
        try (Weir weir = serving(server)
                .http("127.0.0.1:0")
                .set("tls_client_ca_file", other.certificate().toString())
                .set("tls_client_auth", need)
                .set("superusers", "CN=other")
                .start()) {
            CliFixture cli = new CliFixture(weir.bootstrapServers(), "", false);

            cli.out(
                    "topic create t --tls-ca %s --tls-cert %s --tls-key %s",
                    server.certificate(), other.certificate(), other.key());

            assertThat(cli.failure(
                            "topic create u --timeout 5 --tls-ca %s --tls-cert %1$s --tls-key %s",
                            server.certificate(), server.key()))
                    .contains(need.equals("required") ? "TLS with" : "needs CREATE");
            if (need.equals("required")) {
                assertThatThrownBy(() -> statusOf(weir.httpUrl() + "/metrics", server))
                        .isInstanceOf(IOException.class);
            }
        }
    }

    @Test
    void rulesTurnASubjectIntoAUserAndTurnOthersAway() throws Exception {
        Path both = Files.writeString(
                keys.resolve("both.crt"),
                Files.readString(server.certificate()) + Files.readString(other.certificate()));
        try (Weir weir = serving(server)
                .http("127.0.0.1:0")
                .set("tls_client_ca_file", both.toString())
                .set("tls_principal_mapping_rules", "RULE:^CN=(o.*)$/$1/U")
                // Were an unmatched subject kept as it is, or made anonymous, it would get in.
                .set("superusers", "OTHER;CN=server;ANONYMOUS")
                .start()) {
            CliFixture cli = new CliFixture(weir.bootstrapServers(), "", false);
            String showing = " --tls-ca %s --tls-cert %s --tls-key %s";

            cli.out("topic create t" + showing, server.certificate(), other.certificate(), other.key());

            assertThat(cli.failure(
                            "topic list --timeout 1" + showing,
                            server.certificate(),
                            server.certificate(),
                            server.key()))
                    .contains(weir.bootstrapServers());
            assertThat(get(weir.httpUrl() + "/api/session", server, showing("other"))
                            .body())
                    .contains("\"OTHER\"");
            HttpResponse<String> refused = get(weir.httpUrl() + "/metrics", server, showing("server"));
            assertThat(refused.statusCode()).isEqualTo(403);
            assertThat(refused.body()).contains("tls_principal_mapping_rules", "CN=server");
        }
    }

    @Test
    void aFileThatCannotBeUsedIsNamed() throws Exception {
        Path old = Files.writeString(
                keys.resolve("old.key"), Files.readString(server.key()).replace("PRIVATE", "ENCRYPTED PRIVATE"));
        Map.of(
                        other.key(),
                        "is not the key of",
                        keys.resolve("absent"),
                        "does not exist",
                        server.certificate(),
                        "holds no PEM private key",
                        old,
                        "is not an unencrypted key")
                .forEach((key, complaint) -> assertThatThrownBy(
                                () -> serving(new TlsIdentity(server.certificate(), key))
                                        .start())
                        .isInstanceOf(WeirStartException.class)
                        .hasMessageContaining(key + " " + complaint));
    }
}
