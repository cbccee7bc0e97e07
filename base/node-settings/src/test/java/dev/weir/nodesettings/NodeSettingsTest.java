package dev.weir.nodesettings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.settings.Setting;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NodeSettingsTest {
    @Test
    void everyConstantIsInTheCatalogUnderItsOwnName() {
        List<String> constants = Stream.of(
                        NodeSettings.class,
                        ScrubSettings.class,
                        ClusterSettings.class,
                        TierSettings.class,
                        ConsoleSettings.class,
                        SecuritySettings.class,
                        OidcSettings.class,
                        LimitSettings.class)
                .flatMap(type -> Stream.of(type.getFields()))
                .filter(field -> field.getType() == Setting.class)
                .map(Field::getName)
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();

        assertThat(NodeSettings.CATALOG.settings()).map(Setting::name).containsExactlyInAnyOrderElementsOf(constants);
    }

    @Test
    void sessionTimeoutLimitsMustLeaveRoom() {
        var assignment = new SettingAssignment("group_max_session_timeout_ms", "100", new SettingSource("--set"));

        assertThatThrownBy(() -> NodeSettings.parse(List.of(assignment)))
                .hasMessage("--set: group_min_session_timeout_ms (6000) is above group_max_session_timeout_ms (100)");
    }

    @ParameterizedTest
    @CsvSource({
        "tls_cert_file, a.pem, needs tls_key_file",
        "tls_client_ca_file, a.pem, needs tls_cert_file",
        "tls_client_auth, required, needs tls_client_ca_file",
        "bootstrap_user, hunter2, NAME:PASSWORD",
        "listeners, 0.0.0.0:1, NAME://HOST:PORT",
        "listeners, http://a:1, is taken",
        "listeners, a://b, HOST:PORT",
        "advertised_listeners, a://b:1, listeners lacks",
        "plaintext_listeners, htpp, '[default, http]'"
    })
    void aSecuritySettingThatCannotWorkIsRefused(String name, String value, String complaint) {
        assertThatThrownBy(() ->
                        NodeSettings.parse(List.of(new SettingAssignment(name, value, new SettingSource("test")))))
                .hasMessageContaining(complaint)
                .hasMessageNotContaining("hunter2");
    }
}
