package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Every handler of this package. */
public final class AdminApis {
    private AdminApis() {}

    public static List<ApiHandler<?>> handlers(
            MetadataController controller, Topology topology, Settings nodeSettings) {
        NodeIdentity node = topology.self();
        Supplier<TopicShape> defaultShape =
                () -> TopicShape.defaultOf(nodeSettings, topology.members().size());
        TopicDefaults topicDefaults = new TopicDefaults(nodeSettings);
        TopicConfigRows topicRows = new TopicConfigRows(topicDefaults);
        ResourceRows rows =
                new ResourceRows(controller, topology, topicRows, BrokerConfigRows.of(node, nodeSettings, topicRows));
        ConfigAlterations alterations = new ConfigAlterations(controller, topicDefaults, rows);
        TopicDescriber describer = new TopicDescriber(topology);
        ReplicaAssignments assignments = new ReplicaAssignments(topology);
        Optional<Supplier<TopicShape>> autoCreatedShape = nodeSettings.get(NodeSettings.AUTO_CREATE_TOPICS_ENABLED)
                ? Optional.of(defaultShape)
                : Optional.empty();
        return List.of(
                new MetadataHandler(controller, topology, describer, autoCreatedShape),
                new DescribeTopicPartitionsHandler(controller.catalog(), describer),
                new CreateTopicsHandler(
                        controller,
                        new NewTopicCheck(controller.catalog(), topicDefaults, defaultShape, assignments),
                        topicRows),
                new DeleteTopicsHandler(controller),
                new CreatePartitionsHandler(controller, assignments),
                new DescribeConfigsHandler(rows),
                new AlterConfigsHandler(alterations),
                new IncrementalAlterConfigsHandler(alterations),
                new ListConfigResourcesHandler(controller, node.nodeId()),
                new UpdateFeaturesHandler(),
                new DescribeClusterHandler(topology));
    }
}
