package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.LiveSettings;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.function.Supplier;

/** Every handler of this package. */
public final class AdminApis {
    private AdminApis() {}

    /** The catalog is the controller's, with any topics that are derived. */
    public static List<ApiHandler<?>> handlers(
            MetadataController controller, Catalog catalog, Topology topology, LiveSettings nodeSettings) {
        NodeIdentity node = topology.self();
        Supplier<TopicShape> defaultShape = () ->
                TopicShape.defaultOf(nodeSettings.current(), topology.members().size());
        Supplier<TopicDefaults> topicDefaults = nodeSettings.derive(TopicDefaults::new);
        Settings initial = nodeSettings.initial();
        DynamicLayers dynamic = new DynamicLayers(initial, controller::resourceSettings);
        TopicConfigRows topicRows =
                new TopicConfigRows(new TopicDefaults(initial), dynamic.ofNode(Integer.toString(node.nodeId())));
        ResourceRows rows = new ResourceRows(
                controller, catalog, topology, topicRows, BrokerConfigRows.of(node, initial, topicRows), dynamic);
        ConfigAlterations alterations = new ConfigAlterations(
                controller, topicDefaults, rows, new BrokerAlterations(controller, topology, initial));
        TopicDescriber describer = new TopicDescriber(topology);
        ReplicaAssignments assignments = new ReplicaAssignments(topology);

        return List.of(
                new MetadataHandler(
                        controller,
                        catalog,
                        topology,
                        describer,
                        () -> nodeSettings.get(NodeSettings.AUTO_CREATE_TOPICS_ENABLED),
                        defaultShape),
                new DescribeTopicPartitionsHandler(catalog, describer),
                new CreateTopicsHandler(
                        controller, new NewTopicCheck(catalog, topicDefaults, defaultShape, assignments), topicRows),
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
