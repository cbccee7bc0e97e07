package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.config.NodeSettings;
import dev.weir.broker.metadata.Controller;
import dev.weir.broker.topicconfig.TopicDefaults;
import dev.weir.log.LaneId;
import dev.weir.log.lane.TopicHost;
import dev.weir.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Every handler of this package. */
public final class AdminApis {
    private AdminApis() {}

    /** A data lane that is not in the map counts as offline. */
    public static List<ApiHandler<?>> handlers(
            Controller controller, NodeIdentity node, Map<LaneId, TopicHost> dataLanes, Settings nodeSettings) {
        TopicShape defaultShape = TopicShape.defaultOf(nodeSettings);
        TopicDefaults topicDefaults = new TopicDefaults(nodeSettings);
        TopicConfigRows topicRows = new TopicConfigRows(topicDefaults);
        ResourceRows rows = new ResourceRows(
                controller, node.nodeId(), topicRows, BrokerConfigRows.of(node, nodeSettings, topicRows));
        Alterations alterations = new Alterations(controller, topicDefaults, rows);
        TopicDescriber describer = new TopicDescriber(node.nodeId(), dataLanes);
        ReplicaAssignments assignments = new ReplicaAssignments(node.nodeId());
        Optional<TopicShape> autoCreatedShape = nodeSettings.get(NodeSettings.AUTO_CREATE_TOPICS_ENABLED)
                ? Optional.of(defaultShape)
                : Optional.empty();
        return List.of(
                new MetadataHandler(controller, node, describer, autoCreatedShape),
                new DescribeTopicPartitionsHandler(controller.catalog(), describer),
                new CreateTopicsHandler(
                        controller, new NewTopicCheck(controller.catalog(), defaultShape, assignments), topicRows),
                new DeleteTopicsHandler(controller),
                new CreatePartitionsHandler(controller, assignments),
                new DescribeConfigsHandler(rows),
                new AlterConfigsHandler(alterations),
                new IncrementalAlterConfigsHandler(alterations),
                new ListConfigResourcesHandler(controller, node.nodeId()),
                new UpdateFeaturesHandler(),
                new DescribeClusterHandler(node));
    }
}
