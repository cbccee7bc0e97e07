package dev.weir.broker.metadata;

import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.DynamicSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import dev.weir.settings.SettingsException;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.config.ConfigResource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Puts the node settings that the metadata holds into force on this node. For the metadata lane's loop. */
record SettingsUpdater(LiveSettings live, int nodeId, PublishedCatalog catalog) {
    private static final Logger LOG = LoggerFactory.getLogger(SettingsUpdater.class);

    void apply(Map<ConfigResource, Map<String, String>> stored) {
        DynamicSettings dynamic = DynamicSettings.in(stored, Integer.toString(nodeId));
        Settings before = live.current();
        Settings next = dynamic.over(live.initial());
        List<Setting<?>> changed = next.catalog().settings().stream()
                .filter(setting ->
                        !next.get(setting).equals(before.get(setting)) || next.isSet(setting) != before.isSet(setting))
                .toList();
        if (changed.isEmpty()) {
            return;
        }
        if (live.get(NodeSettings.IGNORE_DYNAMIC_SETTINGS)) {
            LOG.warn(
                    "{} is on, so what is stored for {} is not in force",
                    NodeSettings.IGNORE_DYNAMIC_SETTINGS,
                    changed);
            return;
        }
        catalog.useDefaults(new TopicDefaults(next));
        live.update(next);
        for (Setting<?> setting : changed) {
            LOG.info(
                    "{} is now '{}' ({})",
                    setting,
                    next.text(setting),
                    next.source(setting).description());
        }
        try {
            NodeSettings.checkDynamic(next);
        } catch (SettingsException conflict) {
            // The node that took the change knew only what it had been started with itself.
            LOG.warn(
                    "The stored settings do not suit those that this node was started with: {}", conflict.getMessage());
        }
    }
}
