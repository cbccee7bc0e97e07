package dev.weir.nodesettings;

import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;

/**
 * The values that the config APIs have stored for one node, each under the name that it was given by.
 *
 * @param ofCluster for every node
 * @param ofNode for this one, where they win
 */
public record DynamicSettings(Map<String, String> ofCluster, Map<String, String> ofNode) {
    /** As in Kafka, the broker with no name stands for all of them. */
    public static final ConfigResource EVERY_NODE = new ConfigResource(ConfigResource.Type.BROKER, "");

    public static final SettingSource CLUSTER = new SettingSource("set for the cluster");
    public static final SettingSource NODE = new SettingSource("set for this node");

    public static DynamicSettings in(Map<ConfigResource, Map<String, String>> stored, String nodeId) {
        return new DynamicSettings(
                stored.getOrDefault(EVERY_NODE, Map.of()),
                nodeId.isEmpty()
                        ? Map.of()
                        : stored.getOrDefault(new ConfigResource(ConfigResource.Type.BROKER, nodeId), Map.of()));
    }

    /** The settings that result. A later release may have stored a value that this one cannot use, which is left out. */
    public Settings over(Settings initial) {
        return over(over(initial, ofCluster, CLUSTER), ofNode, NODE);
    }

    private static Settings over(Settings base, Map<String, String> values, SettingSource source) {
        Settings result = base;
        for (Map.Entry<String, String> value : values.entrySet()) {
            result = with(result, value.getKey(), value.getValue(), source);
        }
        return result;
    }

    private static Settings with(Settings settings, String name, String text, SettingSource source) {
        try {
            return SettingName.find(name)
                    .filter(found -> found.setting().isDynamic())
                    .map(found -> found.assign(settings, text, source))
                    .orElse(settings);
        } catch (SettingsException unusable) {
            return settings;
        }
    }
}
