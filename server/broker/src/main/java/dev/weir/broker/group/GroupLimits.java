package dev.weir.broker.group;

import dev.weir.nodesettings.GroupSettings;
import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.Map;
import java.util.function.Function;
import org.apache.kafka.common.config.ConfigResource;

/** The settings that bear on groups: the node's, and those stored for each. */
public record GroupLimits(
        long minSessionTimeoutMillis,
        long maxSessionTimeoutMillis,
        long initialRebalanceDelayMillis,
        long offsetRetentionMillis,
        int maxMembers,
        int maxGroups,
        Function<ConfigResource, Map<String, String>> storedSettings) {
    private static final Settings DEFAULTS = GroupSettings.CATALOG.defaults();

    public static GroupLimits of(Settings nodeSettings, Function<ConfigResource, Map<String, String>> storedSettings) {
        return new GroupLimits(
                nodeSettings.get(NodeSettings.GROUP_MIN_SESSION_TIMEOUT_MS),
                nodeSettings.get(NodeSettings.GROUP_MAX_SESSION_TIMEOUT_MS),
                nodeSettings.get(NodeSettings.GROUP_INITIAL_REBALANCE_DELAY_MS),
                nodeSettings.get(NodeSettings.GROUP_OFFSET_RETENTION_MS),
                nodeSettings.get(LimitSettings.GROUP_MAX_SIZE),
                nodeSettings.get(LimitSettings.GROUPS_MAX),
                storedSettings);
    }

    public Settings settingsOf(String groupId) {
        Map<String, String> overrides = storedSettings.apply(new ConfigResource(ConfigResource.Type.GROUP, groupId));
        return overrides.isEmpty() ? DEFAULTS : GroupSettings.parse(overrides);
    }

    public boolean allowsSessionTimeout(int millis) {
        return millis >= minSessionTimeoutMillis && millis <= maxSessionTimeoutMillis;
    }
}
