package dev.weir.broker.config;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.testing.TestBroker;
import java.net.InetSocketAddress;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExposureTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            127.0.0.1 | default | shards=1                                                                   | ''
            0.0.0.0   | default | shards=1                                                                   | Kafka listener on every address, port 1, has no authentication
            192.0.2.1 | http    | tls_cert_file=c                                                            | HTTP listener on 192.0.2.1, port 1, has no authentication
            0.0.0.0   | default | enable_sasl=true                                                           | has no TLS
            0.0.0.0   | default | enable_sasl=true tls_cert_file=c                                           | ''
            0.0.0.0   | default | tls_cert_file=c tls_client_ca_file=a                                       | ''
            0.0.0.0   | default | tls_cert_file=c tls_client_ca_file=a tls_client_auth=optional              | has no authentication
            0.0.0.0   | default | tls_cert_file=c tls_client_ca_file=a plaintext_listeners=default           | has no authentication
            """)
    void aListenerBeyondLoopbackIsWarnedOfUnlessItIsProtected(
            String host, String listener, String settings, String expected) {
        Optional<String> warning = Exposure.warning(
                TestBroker.nodeSettings(settings.split(" ")), listener, new InetSocketAddress(host, 1));

        assertThat(warning.isEmpty()).isEqualTo(expected.isEmpty());
        assertThat(warning.orElse("")).contains(expected);
    }
}
