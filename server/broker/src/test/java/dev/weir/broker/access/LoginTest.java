package dev.weir.broker.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.broker.testing.RawClient;
import dev.weir.broker.testing.TestBroker;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.ApiVersionsRequestData;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFinalMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFirstMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ServerFirstMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LoginTest {
    private static final String PASSWORD = "correct-horse-battery";

    @TempDir
    Path dataDir;

    private TestBroker start(String... more) {
        return TestBroker.start(
                dataDir,
                Stream.concat(Stream.of("enable_sasl=true", "bootstrap_user=admin:" + PASSWORD), Stream.of(more))
                        .toArray(String[]::new));
    }

    private static Errors handshake(RawClient client, String mechanism, int version) {
        return Errors.forCode(client.call(
                        new SaslHandshakeRequestData().setMechanism(mechanism),
                        version,
                        SaslHandshakeResponseData.class)
                .errorCode());
    }

    private static SaslAuthenticateResponseData authenticate(TestBroker broker, String mechanism, String token) {
        RawClient client = broker.connect();
        handshake(client, mechanism, 1);
        var response = client.call(
                new SaslAuthenticateRequestData().setAuthBytes(token.getBytes(UTF_8)),
                2,
                SaslAuthenticateResponseData.class);
        assertThat(response.errorCode() == 0 || client.isClosedByBroker())
                .as("a failure ends the connection")
                .isTrue();
        return response;
    }

    @Test
    void onlyTheRightTokenLogsIn() {
        try (TestBroker broker = start()) {
            assertThat(authenticate(broker, "PLAIN", "admin\0admin\0" + PASSWORD)
                            .errorCode())
                    .isZero();
            for (String token : List.of(
                    "\0admin\0wrong",
                    "\0admin\0",
                    "\0nobody\0" + PASSWORD,
                    "other\0admin\0" + PASSWORD,
                    "",
                    "x".repeat(3000))) {
                assertThat(authenticate(broker, "PLAIN", token).errorCode())
                        .isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
            }
            for (String token : List.of("garbage", "n,,n=admin,r=abc,tokenauth=true", "n,a=other,n=admin,r=abc")) {
                assertThat(authenticate(broker, "SCRAM-SHA-256", token).errorCode())
                        .isEqualTo(Errors.SASL_AUTHENTICATION_FAILED.code());
            }
            assertThat(handshake(broker.connect(), "OAUTHBEARER", 1)).isEqualTo(Errors.UNSUPPORTED_SASL_MECHANISM);
            assertThat(handshake(broker.connect(), "GSSAPI", 1)).isEqualTo(Errors.UNSUPPORTED_SASL_MECHANISM);
            Supplier<String> saltOfNobody = () -> new String(
                            authenticate(broker, "SCRAM-SHA-512", "n,,n=nobody,r=abc")
                                    .authBytes(),
                            UTF_8)
                    .replaceFirst(".*,s=", "");
            assertThat(saltOfNobody.get())
                    .as("an unknown user looks like a known one")
                    .endsWith("i=4096")
                    .isEqualTo(saltOfNobody.get());
        }
    }

    /** The nonce of the last message is the format's text, with the nonce that the server sent for %s. */
    private static Errors logInByScram(TestBroker broker, String name, String password, String nonceFormat)
            throws Exception {
        RawClient client = broker.connect();
        handshake(client, "SCRAM-SHA-256", 1);
        Function<byte[], SaslAuthenticateResponseData> send = token -> client.call(
                new SaslAuthenticateRequestData().setAuthBytes(token), 2, SaslAuthenticateResponseData.class);
        var first = new ClientFirstMessage(name, "mine", Map.of());
        var challenge = new ServerFirstMessage(send.apply(first.toBytes()).authBytes());
        var last = new ClientFinalMessage("n,,".getBytes(UTF_8), nonceFormat.formatted(challenge.nonce()));
        var formatter =
                new ScramFormatter(org.apache.kafka.common.security.scram.internals.ScramMechanism.SCRAM_SHA_256);
        byte[] salted = formatter.saltedPassword(password, challenge.salt(), challenge.iterations());
        last.proof(formatter.clientProof(salted, first, challenge, last));
        return Errors.forCode(send.apply(last.toBytes()).errorCode());
    }

    @Test
    void scramTakesTheNonceAsOldLibrdkafkaRepeatsItAndNoOther() throws Exception {
        try (TestBroker broker = start()) {
            assertThat(List.of(
                            logInByScram(broker, "admin", PASSWORD, "%s"),
                            logInByScram(broker, "admin", PASSWORD, "mine%s")))
                    .containsOnly(Errors.NONE);
            assertThat(List.of(
                            logInByScram(broker, "admin", PASSWORD, "other%s"),
                            logInByScram(broker, "admin", PASSWORD, "mine"),
                            logInByScram(broker, "admin", "wrong", "mine%s"),
                            logInByScram(broker, "nobody", PASSWORD, "%s")))
                    .containsOnly(Errors.SASL_AUTHENTICATION_FAILED);
        }
    }

    @Test
    void afterTheOldHandshakeTokensTravelBare() {
        try (TestBroker broker = start()) {
            broker.createUser("a");
            RawClient client = broker.connect();
            assertThat(handshake(client, "PLAIN", 0)).isEqualTo(Errors.NONE);

            client.sendBytes(new byte[] {0, 0, 0, 4, 0, 'a', 0, 'a'});

            assertThat(client.receiveFrame().remaining()).isZero();
            assertThat(client.call(new MetadataRequestData(), 12, MetadataResponseData.class)
                            .brokers())
                    .hasSize(1);
            assertThat(handshake(client, "PLAIN", 1)).isEqualTo(Errors.ILLEGAL_SASL_STATE);
        }
    }

    @Test
    void aStrangerGetsFewBytesAndFewRequests() {
        try (TestBroker broker = start("kafka_handshake_timeout_ms=3600000")) {
            RawClient large = broker.connect();
            RawClient chatty = broker.connect();

            large.sendBytes(ByteBuffer.allocate(4).putInt(16 * 1024 + 1).array());
            IntStream.range(0, 8).forEach(i -> chatty.call(new ApiVersionsRequestData(), 0, ApiMessage.class));
            chatty.send(new ApiVersionsRequestData(), 0);

            assertThat(List.of(large, chatty)).allMatch(RawClient::isClosedByBroker);
        }
    }

    @Test
    void aStrangerWhoSaysNothingIsCutOff() {
        try (TestBroker broker = start("kafka_handshake_timeout_ms=100")) {
            assertThat(broker.connect().isClosedByBroker()).isTrue();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"PLAIN", "SCRAM-SHA-512"})
    void aProducerReauthenticatesBetweenItsRequestsAndLosesNothing(String mechanism) {
        try (TestBroker broker = start("kafka_sasl_max_reauth_ms=1000")) {
            broker.createTopic("t", 1);
            String module = mechanism.equals("PLAIN") ? "plain.Plain" : "scram.Scram";
            var producer = broker.producer(
                    "sasl.mechanism=" + mechanism,
                    "sasl.jaas.config=org.apache.kafka.common.security.%sLoginModule required username=\"admin\" password=\"%s\";"
                            .formatted(module, PASSWORD));
            List<Future<RecordMetadata>> sent = new ArrayList<>();

            await().atMost(Duration.ofSeconds(60))
                    .pollInterval(Duration.ofMillis(2))
                    .pollInSameThread()
                    .until(() -> {
                        sent.add(producer.send(new ProducerRecord<>("t", "v")));
                        return producer.metrics().values().stream()
                                .anyMatch(
                                        metric -> metric.metricName().name().equals("successful-reauthentication-total")
                                                && (double) metric.metricValue() >= 2);
                    });

            assertThat(sent)
                    .map(record -> (int) TestBroker.get(record).offset())
                    .isEqualTo(IntStream.range(0, sent.size()).boxed().toList());
        }
    }

    @Test
    void aDeletedUserIsCutOff() {
        try (TestBroker broker = start()) {
            broker.createUser("eve");
            RawClient eve = broker.connectAs("eve");
            TestBroker.get(broker.admin()
                    .alterUserScramCredentials(
                            List.of(new UserScramCredentialDeletion("eve", ScramMechanism.SCRAM_SHA_256)))
                    .all());

            eve.send(new MetadataRequestData(), 12);

            assertThat(eve.isClosedByBroker()).isTrue();
        }
    }

    @Test
    void theFirstSuperuserLastsAndItsPasswordIsNeitherStoredNorShown() throws IOException {
        assertThatThrownBy(() -> TestBroker.start(dataDir, "enable_sasl=true"))
                .hasMessageContaining("WEIR_BOOTSTRAP_USER");
        try (TestBroker broker = start()) {
            var node = new ConfigResource(ConfigResource.Type.BROKER, "1");
            var shown = TestBroker.get(broker.admin()
                            .describeConfigs(List.of(node), new DescribeConfigsOptions().includeSynonyms(true))
                            .all())
                    .get(node)
                    .get("bootstrap_user");
            assertThat(shown.isSensitive()).isTrue();
            assertThat(shown.value()).isNull();
            assertThat(shown.synonyms()).allMatch(synonym -> synonym.value() == null);
        }
        try (TestBroker broker = TestBroker.start(dataDir, "enable_sasl=true", "bootstrap_user=admin:another")) {
            assertThat(broker.broker().access().isPasswordOf("admin", PASSWORD)).isTrue();
            assertThat(broker.broker().access().isPasswordOf("admin", "another"))
                    .isFalse();
            assertThat(broker.broker()
                            .access()
                            .rightsOf("admin", InetAddress.getLoopbackAddress())
                            .isUnrestricted())
                    .isTrue();
        }
        StringBuilder stored = new StringBuilder();
        try (Stream<Path> files = Files.walk(dataDir)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                stored.append(Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(stored.indexOf("admin")).isNotNegative();
        assertThat(stored.indexOf(PASSWORD)).isNegative();
    }
}
