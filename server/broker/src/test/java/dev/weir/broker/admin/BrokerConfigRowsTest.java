package dev.weir.broker.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerConfigRowsTest {
    @ParameterizedTest
    @CsvSource({"false, SSL, PLAINTEXT", "true, SASL_SSL, SASL_PLAINTEXT"})
    void everyListenerIsShownWithWhatItSpeaks(boolean sasl, String outer, String inner) {
        Settings settings = NodeSettings.CATALOG
                .defaults()
                .with(SecuritySettings.ENABLE_SASL, sasl)
                .with(SecuritySettings.TLS_CERT_FILE, Optional.of("node.crt"))
                .with(SecuritySettings.PLAINTEXT_LISTENERS, List.of("inner"));
        var node = new NodeIdentity("cluster", 1, "::1", 9092, null, Map.of("inner", new Endpoint("weir", 29092)));

        assertThat(BrokerConfigRows.of(node, settings, new TopicConfigRows(new TopicDefaults(settings), row -> row)))
                .map(row -> row.name() + "=" + row.effective().value())
                .contains(
                        "advertised.listeners=" + outer + "://[::1]:9092,inner://weir:29092",
                        "listener.security.protocol.map=" + outer + ":" + outer + ",inner:" + inner);
    }
}
