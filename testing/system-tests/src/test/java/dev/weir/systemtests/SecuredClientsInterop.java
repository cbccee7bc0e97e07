package dev.weir.systemtests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Program;
import dev.weir.harness.TlsIdentity;
import dev.weir.harness.WeirProcess;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Clients that share no code with Java's, against Weir over TLS and each SASL mechanism. */
class SecuredClientsInterop extends SharedBroker {
    /** This release logs in by the first form of the handshake, with bare tokens. */
    private static final String KAFKA_PYTHON = """
            import sys, kafka
            address, trusted, mechanism = sys.argv[1:]
            producer = kafka.KafkaProducer(bootstrap_servers=address, api_version=(2, 5), security_protocol='SASL_SSL', ssl_cafile=trusted,
                sasl_mechanism=mechanism, sasl_plain_username='admin', sasl_plain_password='s3cret')
            print(producer.send('python-' + mechanism, b'v').get(30).offset)
            """;

    private TlsIdentity identity;

    @Override
    BrokerProcess prepare(Path directory) throws Exception {
        identity = TlsIdentity.create(directory, "broker");
        return WeirProcess.serve(
                WeirProcess.fromClassPath().withVariable("WEIR_BOOTSTRAP_USER", "admin:s3cret"),
                directory,
                "--set=enable_sasl=true",
                "--set=tls_cert_file=" + identity.certificate(),
                "--set=tls_key_file=" + identity.key());
    }

    private Program kcat(String mechanism, String password) {
        return Program.of(
                        "kcat",
                        "-b",
                        broker.bootstrapServers(),
                        "-t",
                        mechanism,
                        "-X",
                        "security.protocol=SASL_SSL",
                        "-X",
                        "ssl.ca.location=" + identity.certificate())
                .with(
                        "-X",
                        "sasl.mechanism=" + mechanism,
                        "-X",
                        "sasl.username=admin",
                        "-X",
                        "sasl.password=" + password)
                // This librdkafka matches no address in a certificate, only names.
                .with("-X", "ssl.endpoint.identification.algorithm=none");
    }

    @ParameterizedTest
    @ValueSource(strings = {"SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN"})
    void eachMechanismTakesTheRightPasswordAlone(String mechanism) throws Exception {
        kcat(mechanism, "s3cret").with("-P").run(Earthquakes.text()).orThrow();

        assertThat(kcat(mechanism, "s3cret").with("-C", "-e", "-q").run().orThrow())
                .isEqualTo(Earthquakes.text());
        assertThat(kcat(mechanism, "wrong").with("-L", "-m", "1").run().err()).contains("Invalid username or password");
        assertThat(Program.of(
                                "/usr/bin/python3",
                                "-c",
                                KAFKA_PYTHON,
                                broker.bootstrapServers(),
                                identity.certificate().toString(),
                                mechanism)
                        .run()
                        .orThrow())
                .isEqualTo("0\n");
    }
}
