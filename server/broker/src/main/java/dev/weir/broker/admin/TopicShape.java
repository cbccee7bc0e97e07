package dev.weir.broker.admin;

import dev.weir.broker.metadata.CreateTopic;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.Map;

/** How many partitions a topic has, and how many replicas of each. */
record TopicShape(int partitions, int replicationFactor) {
    static TopicShape defaultOf(Settings nodeSettings, int nodes) {
        return new TopicShape(
                nodeSettings.get(NodeSettings.DEFAULT_TOPIC_PARTITIONS),
                nodeSettings.get(NodeSettings.DEFAULT_TOPIC_REPLICATIONS).orElse(Math.min(3, nodes)));
    }

    CreateTopic create(String name, Map<String, String> overrides) {
        return new CreateTopic(name, partitions, replicationFactor, overrides);
    }
}
