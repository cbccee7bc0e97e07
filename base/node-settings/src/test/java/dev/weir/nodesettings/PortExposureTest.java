package dev.weir.nodesettings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PortExposureTest {
    private static Settings settingsOf(String assignments) {
        return NodeSettings.CATALOG.parse(Stream.of(assignments.split(" "))
                .map(text -> text.split("=", 2))
                .map(parts -> new SettingAssignment(parts[0], parts[1], new SettingSource("test")))
                .toList());
    }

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
        Optional<String> warning = PortExposure.warning(settingsOf(settings), listener, new InetSocketAddress(host, 1));

        assertThat(warning.isEmpty()).isEqualTo(expected.isEmpty());
        assertThat(warning.orElse("")).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        127.0.0.1 | 127.0.0.1 | shards=1                                                           | ''
        0.0.0.0   | 127.0.0.1 | shards=1                                                           | use the Kafka port 0.0.0.0:1 with no authentication. Set enable_sasl=true, or set allow_anonymous=true
        ::        | ::1       | tls_cert_file=c                                                    | use the Kafka port [::]:1 with
        127.0.0.1 | 192.0.2.1 | shards=1                                                           | use the HTTP port 192.0.2.1:2 with
        127.0.0.1 | 127.0.0.1 | listeners=inner://0.0.0.0:3                                        | use the Kafka port 0.0.0.0:3 with
        0.0.0.0   | 0.0.0.0   | enable_sasl=true                                                   | ''
        0.0.0.0   | 0.0.0.0   | tls_cert_file=c tls_client_ca_file=a                               | ''
        0.0.0.0   | 0.0.0.0   | tls_cert_file=c tls_client_ca_file=a plaintext_listeners=http      | use the HTTP port 0.0.0.0:2 with
        0.0.0.0   | 127.0.0.1 | tls_cert_file=c tls_client_ca_file=a tls_client_auth=optional      | use the Kafka port 0.0.0.0:1 with
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@192.0.2.1:4                                      | peer port 192.0.2.1:4 with no authentication. Set peer_tls_cert_file, peer_tls_key_file and peer_tls_ca_file, or set allow_anonymous=true
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@127.0.0.1:4 peer_listen=0.0.0.0:5                | use the peer port 0.0.0.0:5 with
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@192.0.2.1:4 peer_listen=127.0.0.1:5              | ''
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@192.0.2.1:4 peer_tls_cert_file=c                 | ''
        0.0.0.0   | 0.0.0.0   | node_id=1 peers=1@192.0.2.1:4                                      | Kafka port 0.0.0.0:1 and the HTTP port 0.0.0.0:2 and the peer port 192.0.2.1:4
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@192.0.2.1:4 peer_tls_cert_file=                  | use the peer port 192.0.2.1:4 with
        127.0.0.1 | 127.0.0.1 | node_id=1 peers=1@192.0.2.1:4 enable_sasl=true allow_anonymous=true | enable_sasl is set, but other machines could use the peer port
        0.0.0.0   | 0.0.0.0   | node_id=1 peers=1@192.0.2.1:4 allow_anonymous=true                 | ''
        """)
    void aPortBeyondLoopbackNeedsAuthenticationOrConsent(String kafka, String http, String settings, String expected) {
        Optional<String> refusal =
                PortExposure.refusal(settingsOf(settings), new Endpoint(kafka, 1), new Endpoint(http, 2));

        assertThat(refusal.isEmpty()).isEqualTo(expected.isEmpty());
        assertThat(refusal.orElse("")).contains(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        tls_cert_file=c                               | ALLOW
        enable_sasl=true                              | DENY
        tls_client_ca_file=a                          | DENY
        tls_client_ca_file=a tls_client_auth=optional | DENY
        tls_client_ca_file=a acl_default=allow        | ALLOW
        """)
    void aclsDenyByDefaultWhereClientsAuthenticate(String settings, SecuritySettings.AclDefault expected) {
        assertThat(SecuritySettings.aclDefault(settingsOf(settings))).isEqualTo(expected);
    }
}
