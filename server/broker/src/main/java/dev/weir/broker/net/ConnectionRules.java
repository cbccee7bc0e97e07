package dev.weir.broker.net;

import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;

/** What the node's settings ask of each connection. */
public record ConnectionRules(
        boolean requiresSasl,
        int maxConnections,
        int maxPerAddress,
        long idleMillis,
        long handshakeMillis,
        int maxElements,
        int maxRequestBytes) {
    public static ConnectionRules of(Settings settings, int defaultMaxConnections, int maxRequestBytes) {
        return new ConnectionRules(
                settings.get(SecuritySettings.ENABLE_SASL),
                settings.get(LimitSettings.KAFKA_CONNECTIONS_MAX).orElse(defaultMaxConnections),
                settings.get(LimitSettings.KAFKA_CONNECTIONS_MAX_PER_IP).orElse(Integer.MAX_VALUE),
                settings.get(LimitSettings.KAFKA_CONNECTION_IDLE_MS),
                settings.get(LimitSettings.KAFKA_HANDSHAKE_TIMEOUT_MS),
                settings.get(LimitSettings.KAFKA_REQUEST_MAX_ELEMENTS),
                maxRequestBytes);
    }
}
