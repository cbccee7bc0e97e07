package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.TopicCreator;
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
        Supplier<TopicDefaults> topicDefaults = nodeSettings.derive(TopicDefaults::new);
        Settings initial = nodeSettings.initial();
        DynamicLayers dynamic = new DynamicLayers(initial, controller::resourceSettings);
        TopicConfigRows topicRows = topicRows(controller, node, initial);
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
                        defaultShape(topology, nodeSettings)),
                new DescribeTopicPartitionsHandler(catalog, describer),
                createTopics(controller, catalog, topology, nodeSettings),
                new DeleteTopicsHandler(controller),
                new CreatePartitionsHandler(controller, assignments),
                new DescribeConfigsHandler(rows),
                new AlterConfigsHandler(alterations),
                new IncrementalAlterConfigsHandler(alterations),
                new ListConfigResourcesHandler(controller, node.nodeId()),
                new UpdateFeaturesHandler(),
                new DescribeClusterHandler(topology));
    }

    public static TopicCreator topicCreator(
            MetadataController controller, Topology topology, LiveSettings nodeSettings) {
        return controller.topicCreator(createTopics(controller, controller.catalog(), topology, nodeSettings));
    }

    private static CreateTopicsHandler createTopics(
            MetadataController controller, Catalog catalog, Topology topology, LiveSettings nodeSettings) {
        var check = new NewTopicCheck(
                catalog,
                nodeSettings.derive(TopicDefaults::new),
                defaultShape(topology, nodeSettings),
                new ReplicaAssignments(topology));
        return new CreateTopicsHandler(
                controller, check, topicRows(controller, topology.self(), nodeSettings.initial()));
    }

    private static Supplier<TopicShape> defaultShape(Topology topology, LiveSettings nodeSettings) {
        return () ->
                TopicShape.defaultOf(nodeSettings.current(), topology.members().size());
    }

    private static TopicConfigRows topicRows(MetadataController controller, NodeIdentity node, Settings initial) {
        DynamicLayers dynamic = new DynamicLayers(initial, controller::resourceSettings);
        return new TopicConfigRows(new TopicDefaults(initial), dynamic.ofNode(Integer.toString(node.nodeId())));
    }
}
