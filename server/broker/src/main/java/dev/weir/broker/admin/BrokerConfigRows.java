package dev.weir.broker.admin;

import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.nodesettings.ClusterSettings;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.nodesettings.SettingName;
import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;
import org.apache.kafka.common.security.auth.SecurityProtocol;

/** The node's settings under Weir's names, and again under Kafka's where tools look for an equivalent. */
final class BrokerConfigRows {
    private BrokerConfigRows() {}

    static List<ConfigRow> of(NodeIdentity node, Settings settings, TopicConfigRows topicRows) {
        List<ConfigRow> rows = new ArrayList<>(topicRows.brokerWideDefaults().toList());
        settings.catalog().settings().forEach(setting -> rows.add(ConfigRow.of(setting.name(), setting, settings)));
        SettingName.KAFKA.forEach(kafka -> rows.add(ConfigRow.of(kafka.name(), kafka.setting(), settings)));
        rows.addAll(derivedRows(settings));
        rows.addAll(identity(node));
        rows.addAll(listeners(node, settings));
        Map<String, ConfigRow> byName = new TreeMap<>();
        rows.forEach(row -> byName.put(row.name(), row));
        return List.copyOf(byName.values());
    }

    /** These replace the plain rows of the same names. */
    private static List<ConfigRow> derivedRows(Settings settings) {
        long offsetRetentionMinutes = Duration.ofMillis(settings.get(NodeSettings.GROUP_OFFSET_RETENTION_MS))
                .toMinutes();
        return List.of(
                asInt(
                        "default.replication.factor",
                        TopicShape.defaultOf(
                                        settings,
                                        Math.max(
                                                1,
                                                ClusterSettings.peers(settings).size()))
                                .replicationFactor(),
                        NodeSettings.DEFAULT_TOPIC_REPLICATIONS,
                        settings),
                asInt(
                        "offsets.retention.minutes",
                        offsetRetentionMinutes,
                        NodeSettings.GROUP_OFFSET_RETENTION_MS,
                        settings),
                asInt(
                        "producer.id.expiration.ms",
                        settings.get(NodeSettings.PRODUCER_ID_EXPIRATION_MS),
                        NodeSettings.PRODUCER_ID_EXPIRATION_MS,
                        settings),
                asInt(
                        "transactional.id.expiration.ms",
                        settings.get(NodeSettings.TRANSACTIONAL_ID_EXPIRATION_MS),
                        NodeSettings.TRANSACTIONAL_ID_EXPIRATION_MS,
                        settings),
                ConfigRow.constant("delete.topic.enable", ConfigType.BOOLEAN, "Topics can always be deleted.", "true"));
    }

    private static List<ConfigRow> identity(NodeIdentity node) {
        String id = Integer.toString(node.nodeId());
        ConfigSource source = ConfigSource.STATIC_BROKER_CONFIG;
        return List.of(
                singleSourceRow("broker.id", ConfigType.INT, "This node's id.", id, source),
                singleSourceRow("node.id", ConfigType.INT, "This node's id.", id, source));
    }

    /** The default listener is named after its protocol, as Kafka's is. */
    private static List<ConfigRow> listeners(NodeIdentity node, Settings settings) {
        SecurityProtocol usual = SecuritySettings.protocolOf(settings, SecuritySettings.DEFAULT_LISTENER);
        StringJoiner addresses =
                new StringJoiner(",").add(usual + "://" + node.addressFor(SecuritySettings.DEFAULT_LISTENER));
        StringJoiner protocols = new StringJoiner(",").add(usual + ":" + usual);
        new TreeMap<>(node.listeners()).forEach((name, address) -> {
            addresses.add(name + "://" + address);
            protocols.add(name + ":" + SecuritySettings.protocolOf(settings, name));
        });
        ConfigSource source = ConfigSource.STATIC_BROKER_CONFIG;
        return List.of(
                singleSourceRow(
                        "advertised.listeners",
                        ConfigType.LIST,
                        "Where clients reach this node.",
                        addresses.toString(),
                        source),
                singleSourceRow(
                        "listener.security.protocol.map",
                        ConfigType.STRING,
                        "What each listener speaks.",
                        protocols.toString(),
                        source));
    }

    private static ConfigRow asInt(String name, long value, Setting<?> origin, Settings settings) {
        ConfigSource source = settings.isSet(origin) ? ConfigSource.STATIC_BROKER_CONFIG : ConfigSource.DEFAULT_CONFIG;
        return singleSourceRow(
                name, ConfigType.INT, origin.doc(), Long.toString(Math.min(value, Integer.MAX_VALUE)), source);
    }

    private static ConfigRow singleSourceRow(
            String name, ConfigType type, String doc, String value, ConfigSource source) {
        return new ConfigRow(name, type, doc, List.of(new ConfigRow.Layer(name, value, source)));
    }
}
