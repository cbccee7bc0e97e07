package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.ApacheKafka;
import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Ports;
import dev.weir.harness.Program;
import dev.weir.harness.RunningProgram;
import dev.weir.harness.WeirProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Pipelines against an Apache Kafka listener that demands TLS, a client certificate and SASL. */
class SecuredKafkaInterop extends SharedBroker {
    private static final String PASSWORD = "it's \"s3cret\" \\ ok";

    private final int securePort = Ports.free();
    private Path keys;

    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        keys = directory;
        for (String name : List.of("broker", "client", "stranger")) {
            Program.of("openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "1")
                    .with("-subj", "/CN=" + name, "-addext", "subjectAltName=IP:127.0.0.1")
                    .with("-keyout", keys + "/" + name + ".key", "-out", keys + "/" + name + ".crt")
                    .run()
                    .orThrow();
        }
        Files.writeString(
                keys.resolve("broker.pem"),
                Files.readString(keys.resolve("broker.key")) + Files.readString(keys.resolve("broker.crt")));
        String jaas =
                "listener.name.sasl_ssl.%s.sasl.jaas.config=org.apache.kafka.common.security.%sLoginModule required %s;";
        return ApacheKafka.prepareWithListener(
                directory,
                "SASL_SSL://127.0.0.1:" + securePort,
                "listener.security.protocol.map=PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL",
                "ssl.keystore.type=PEM",
                "ssl.keystore.location=" + keys.resolve("broker.pem"),
                "ssl.truststore.type=PEM",
                "ssl.truststore.location=" + keys.resolve("client.crt"),
                "listener.name.sasl_ssl.ssl.client.auth=required",
                "sasl.enabled.mechanisms=PLAIN,SCRAM-SHA-256,SCRAM-SHA-512",
                jaas.formatted("plain", "plain.Plain", "user_ada=\"it's \\\\\"s3cret\\\\\" \\\\\\\\ ok\""),
                jaas.formatted("scram-sha-256", "scram.Scram", ""),
                jaas.formatted("scram-sha-512", "scram.Scram", ""));
    }

    private Path config(String component, String mechanism, String password, String trusted, String topic)
            throws IOException {
        String login = "{mechanism: %s, %s: ada, password: '%s'}"
                .formatted(mechanism, component.equals("kafka") ? "user" : "username", password.replace("'", "''"));
        String connection = """
                %s: ['127.0.0.1:%d'], sasl: %s, tls: {enabled: true, root_cas_file: %s/%s.crt,
                    client_certs: [{cert_file: %4$s/client.crt, key_file: %4$s/client.key}]}""".formatted(
                        component.equals("kafka") ? "addresses" : "seed_brokers",
                        securePort,
                        component.equals("kafka") ? login : "[" + login + "]",
                        keys,
                        trusted);
        return Files.writeString(keys.resolve(topic + ".yaml"), """
                input:
                  %s: {topics: [%s], consumer_group: %2$s, %s}
                output:
                  %1$s: {topic: %2$s-copy, %3$s}
                http: {enabled: false}
                logger: {level: DEBUG}
                """.formatted(component, topic, connection));
    }

    private RunningProgram run(Path config) throws Exception {
        return WeirProcess.fromClassPath().with("run", config.toString()).start(Path.of(config + ".log"));
    }

    @ParameterizedTest
    @CsvSource({"kafka, PLAIN", "kafka_franz, SCRAM-SHA-256", "redpanda, SCRAM-SHA-512"})
    void recordsAreCopied(String component, String mechanism) throws Exception {
        if (mechanism.startsWith("SCRAM")) {
            try (var admin = broker.clients().admin()) {
                var scheme = new ScramCredentialInfo(ScramMechanism.fromMechanismName(mechanism), 4096);
                admin.alterUserScramCredentials(List.of(new UserScramCredentialUpsertion("ada", scheme, PASSWORD)))
                        .all()
                        .get();
            }
        }
        TopicPartition from =
                broker.clients().createTopic(uniqueName(), 1, Map.of()).get(0);
        TopicPartition copy = broker.clients()
                .createTopic(from.topic() + "-copy", 1, Map.of())
                .get(0);
        Topics.write(broker.clients(), from, "none", List.of("a"));

        try (RunningProgram weir = run(config(component, mechanism, PASSWORD, "broker", from.topic()))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(Topics.read(broker.clients(), copy))
                            .as(weir.log())
                            .containsExactly("a"));
            assertThat(weir.stop()).isZero();
            assertThat(weir.log()).doesNotContain("s3cret");
        }
    }

    @ParameterizedTest
    @CsvSource({"wrong-s3cret, broker, Invalid username or password", "s3cret, stranger, SSL handshake failed"})
    void aRefusedLoginIsNamedWithoutItsSecret(String password, String trusted, String cause) throws Exception {
        try (RunningProgram weir = run(config("kafka_franz", "PLAIN", password, trusted, uniqueName()))) {
            await().atMost(Topics.PATIENCE)
                    .untilAsserted(() -> assertThat(weir.log().lines())
                            .anyMatch(line -> line.contains("Cannot connect") && line.contains(cause)));
            assertThat(weir.stop()).isZero();
            assertThat(weir.log()).doesNotContain("s3cret");
        }
    }
}
