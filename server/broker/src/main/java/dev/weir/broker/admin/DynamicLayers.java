package dev.weir.broker.admin;

import dev.weir.nodesettings.DynamicSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SettingName;
import dev.weir.settings.Settings;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.jspecify.annotations.Nullable;

/** Lays the node settings that were changed while running over the rows that show what the node was started with. */
record DynamicLayers(Settings initial, Supplier<Map<ConfigResource, Map<String, String>>> stored) {
    /** In force on that node, if it was started as this one was. */
    Settings settingsOf(String nodeId) {
        return storedFor(nodeId).over(initial);
    }

    private DynamicSettings storedFor(String nodeId) {
        return initial.get(NodeSettings.IGNORE_DYNAMIC_SETTINGS)
                ? new DynamicSettings(Map.of(), Map.of())
                : DynamicSettings.in(stored.get(), nodeId);
    }

    /** For the row of a node setting under any of its names, or of a topic setting whose default is one. */
    UnaryOperator<ConfigRow> ofNode(String nodeId) {
        return row -> SettingName.find(row.effective().name())
                .map(name -> {
                    DynamicSettings values = storedFor(nodeId);
                    ConfigRow shared =
                            withLayer(row, name, values.ofCluster(), ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG);
                    return withLayer(shared, name, values.ofNode(), ConfigSource.DYNAMIC_BROKER_CONFIG);
                })
                .orElse(row);
    }

    /** As {@link #ofNode}, but null unless the cluster has a value under this very name, since tools compare names. */
    @Nullable
    ConfigRow ofCluster(ConfigRow row) {
        String value =
                stored.get().getOrDefault(DynamicSettings.EVERY_NODE, Map.of()).get(row.name());
        return value == null
                ? null
                : new ConfigRow(
                        row.name(),
                        row.type(),
                        row.doc(),
                        List.of(new ConfigRow.Layer(row.name(), value, ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG)));
    }

    private static ConfigRow withLayer(
            ConfigRow row, SettingName name, Map<String, String> values, ConfigSource source) {
        // A request may describe thousands of topics, so only this setting's value is parsed.
        Map<String, String> own = new HashMap<>(values);
        own.keySet()
                .removeIf(key -> SettingName.find(key)
                        .filter(found -> found.setting().equals(name.setting()))
                        .isEmpty());
        Settings given = new DynamicSettings(own, Map.of()).over(NodeSettings.CATALOG.defaults());
        return given.isSet(name.setting())
                ? row.overriddenBy(new ConfigRow.Layer(name.name(), name.textIn(given), source))
                : row;
    }
}
