package dev.weir.nodesettings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoginSettingsTest {
    private static final String TLS = "tls_cert_file=c tls_key_file=k tls_client_ca_file=a ";
    private static final String OIDC = "enable_sasl=true oidc_audience=weir ";

    private static Settings parse(String words) {
        return NodeSettings.parse(Stream.of(words.split(" "))
                .map(word -> word.split("=", 2))
                .map(pair -> new SettingAssignment(pair[0], pair[1], new SettingSource("test")))
                .toList());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "oidc_audience=weir | oidc_audience needs oidc_issuer",
                "oidc_issuer=https://id.example oidc_audience=weir | oidc_issuer needs enable_sasl",
                "oidc_issuer=https://id.example enable_sasl=true | needs oidc_audience",
                OIDC + "oidc_issuer=id.example | is not an https:// URL",
                OIDC + "oidc_issuer=http://id.example | has no TLS",
                OIDC + "oidc_issuer=http://127.0.0.1.example | has no TLS",
                OIDC + "oidc_issuer=https://id.example oidc_jwks_url=http://id.example/keys | oidc_jwks_url has no TLS",
                "kafka_sasl_max_reauth_ms=60000 | needs enable_sasl",
                "tls_principal_mapping_rules=DEFAULT | needs tls_client_ca_file",
                TLS + "tls_principal_mapping_rules=DEFAULT enable_sasl=true | does nothing with enable_sasl",
                TLS + "tls_principal_mapping_rules=RULE:^CN=(.*)$/$1 | takes RULE:PATTERN/REPLACEMENT/",
                TLS + "tls_principal_mapping_rules=RULE:^CN=(.*$/$1/ | Unclosed group"
            })
    void aSettingThatWouldNotProtectIsRefused(String settings, String complaint) {
        assertThatThrownBy(() -> parse(settings))
                .isInstanceOf(SettingsException.class)
                .hasMessageContaining(complaint);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "oidc_issuer=http://localhost:8080/realms/main",
                "oidc_issuer=http://keycloak:8080 oidc_allow_plaintext=true",
                "oidc_issuer=urn:example oidc_jwks_url=https://id.example/keys"
            })
    void keysMayComeFromWhereNobodyCanForgeThem(String settings) {
        assertThat(parse(OIDC + settings).get(OidcSettings.OIDC_ISSUER)).isPresent();
    }

    @Test
    void theFirstRuleThatMatchesNamesTheUser() {
        var users = new CertificateUsers(
                parse(
                        TLS
                                + "tls_principal_mapping_rules=RULE:^CN=([^,]*),OU=Apps$/$1/L,RULE:^CN=([^,]+),OU=([^,]+)$/$1@$2/,RULE:O=.*/$1/"));

        assertThat(users.userOf("CN=Billing,OU=Apps")).contains("billing");
        assertThat(users.userOf("CN=Ada,OU=Staff")).contains("Ada@Staff");
        assertThat(Stream.of("CN=,OU=Apps", "CN=Ada", "O=Example").map(users::userOf))
                .allMatch(Optional::isEmpty);
        assertThat(new CertificateUsers(parse(TLS.strip())).userOf("CN=Ada,O=Example"))
                .contains("CN=Ada,O=Example");
    }
}
