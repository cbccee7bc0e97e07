package dev.weir.broker.admin;

import dev.weir.broker.api.WireStrings;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicNames;
import dev.weir.nodesettings.GroupSettings;
import dev.weir.settings.SettingCatalog;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigSource;

/** The settings of any resource that has some. */
record ResourceRows(
        MetadataController controller,
        Catalog catalog,
        Topology topology,
        TopicConfigRows topicRows,
        List<ConfigRow> brokerRows,
        DynamicLayers dynamic) {
    List<ConfigRow> of(byte type, String name) throws ItemRefusal {
        return switch (ConfigResource.Type.forId(type)) {
            case TOPIC -> ofTopic(name);
            case BROKER -> ofBroker(name);
            case BROKER_LOGGER -> ofLoggers(name);
            case GROUP -> ofGroup(name);
            default ->
                throw new ItemRefusal(
                        Errors.INVALID_REQUEST,
                        "Only topics, brokers, their loggers and groups have settings, not resource type " + type
                                + ".");
        };
    }

    private List<ConfigRow> ofTopic(String name) throws ItemRefusal {
        ItemRefusal.unlessSuccess(TopicNames.checkForm(name));
        Topic topic = catalog.topic(name);
        if (topic == null) {
            throw new ItemRefusal(TopicNames.unknown(name));
        }
        return topicRows.ofTopic(topic.overrides());
    }

    private void requireMember(String name) throws ItemRefusal {
        // A request to change another node's settings is passed on to the one that leads the metadata.
        if (topology.members().stream().noneMatch(id -> name.equals(id.toString()))) {
            throw new ItemRefusal(
                    Errors.INVALID_REQUEST, "This is broker " + topology.self().nodeId() + ", not '" + name + "'.");
        }
    }

    private List<ConfigRow> ofLoggers(String name) throws ItemRefusal {
        requireMember(name);
        return BrokerLoggers.rowsOf(dynamic.settingsOf(name));
    }

    /** The empty name stands for every broker, and has only what was set for it. */
    private List<ConfigRow> ofBroker(String name) throws ItemRefusal {
        if (!name.isEmpty()) {
            requireMember(name);
        }
        Stream<ConfigRow> own = name.isEmpty()
                ? brokerRows.stream().map(dynamic::ofCluster).filter(Objects::nonNull)
                : brokerRows.stream().map(dynamic.ofNode(name));
        Stream<ConfigRow> inert = defaultsOf(InertBrokerSettings.CATALOG)
                .map(row -> overridden(row, ConfigResource.Type.BROKER, "", ConfigSource.DYNAMIC_DEFAULT_BROKER_CONFIG))
                .map(row -> name.isEmpty()
                        ? row
                        : overridden(row, ConfigResource.Type.BROKER, name, ConfigSource.DYNAMIC_BROKER_CONFIG))
                .filter(row -> row.layers().size() > 1);
        return Stream.concat(own, inert).toList();
    }

    private List<ConfigRow> ofGroup(String name) throws ItemRefusal {
        if (name.isEmpty() || !WireStrings.canEcho(name)) {
            throw new ItemRefusal(Errors.INVALID_REQUEST, "The group's name is empty or too long.");
        }
        return defaultsOf(GroupSettings.CATALOG)
                .map(row -> overridden(row, ConfigResource.Type.GROUP, name, ConfigSource.GROUP_CONFIG))
                .toList();
    }

    private static Stream<ConfigRow> defaultsOf(SettingCatalog catalog) {
        return catalog.settings().stream().map(setting -> ConfigRow.of(setting.name(), setting, catalog.defaults()));
    }

    private ConfigRow overridden(ConfigRow row, ConfigResource.Type type, String name, ConfigSource source) {
        String value = controller
                .resourceSettings()
                .getOrDefault(new ConfigResource(type, name), Map.of())
                .get(row.name());
        return value == null ? row : row.overriddenBy(new ConfigRow.Layer(row.name(), value, source));
    }
}
