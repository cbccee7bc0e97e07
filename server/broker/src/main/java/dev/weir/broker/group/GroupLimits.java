package dev.weir.broker.group;

import dev.weir.nodesettings.GroupSettings;
import dev.weir.nodesettings.LimitSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.kafka.common.config.ConfigResource;

/** The settings that bear on groups: the node's, and those stored for each. */
public record GroupLimits(
        Supplier<Settings> nodeSettings, Function<ConfigResource, Map<String, String>> storedSettings) {
    private static final Settings DEFAULTS = GroupSettings.CATALOG.defaults();

    public long initialRebalanceDelayMillis() {
        return nodeSettings.get().get(NodeSettings.GROUP_INITIAL_REBALANCE_DELAY_MS);
    }

    public long offsetRetentionMillis() {
        return nodeSettings.get().get(NodeSettings.GROUP_OFFSET_RETENTION_MS);
    }

    public int maxMembers() {
        return nodeSettings.get().get(LimitSettings.GROUP_MAX_SIZE);
    }

    public int maxGroups() {
        return nodeSettings.get().get(LimitSettings.GROUPS_MAX);
    }

    public Settings settingsOf(String groupId) {
        Map<String, String> overrides = storedSettings.apply(new ConfigResource(ConfigResource.Type.GROUP, groupId));
        return overrides.isEmpty() ? DEFAULTS : GroupSettings.parse(overrides);
    }

    public boolean allowsSessionTimeout(int millis) {
        Settings now = nodeSettings.get();
        return millis >= now.get(NodeSettings.GROUP_MIN_SESSION_TIMEOUT_MS)
                && millis <= now.get(NodeSettings.GROUP_MAX_SESSION_TIMEOUT_MS);
    }
}
