package dev.weir.broker.group;

import dev.weir.broker.config.NodeSettings;
import dev.weir.settings.Settings;

/** The node settings that bear on groups. */
public record GroupLimits(
        long minSessionTimeoutMillis,
        long maxSessionTimeoutMillis,
        long initialRebalanceDelayMillis,
        long offsetRetentionMillis) {
    public static GroupLimits of(Settings nodeSettings) {
        return new GroupLimits(
                nodeSettings.get(NodeSettings.GROUP_MIN_SESSION_TIMEOUT_MS),
                nodeSettings.get(NodeSettings.GROUP_MAX_SESSION_TIMEOUT_MS),
                nodeSettings.get(NodeSettings.GROUP_INITIAL_REBALANCE_DELAY_MS),
                nodeSettings.get(NodeSettings.GROUP_OFFSET_RETENTION_MS));
    }

    boolean allowsSessionTimeout(int millis) {
        return millis >= minSessionTimeoutMillis && millis <= maxSessionTimeoutMillis;
    }
}
