package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.CoordinatorSlots;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.SingleNodeTopology;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.fakes.Call;
import dev.weir.broker.fakes.ControllerRig;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.broker.transaction.TransactionCoordinators;
import dev.weir.log.LaneId;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.message.CreateTopicsRequestData.CreatableTopic;
import org.apache.kafka.common.message.CreateTopicsResponseData;
import org.apache.kafka.common.message.CreateTopicsResponseData.CreatableTopicResult;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiMessage;

/** The admin handlers over a simulated controller. */
final class AdminRig {
    final ControllerRig node = new ControllerRig(1);
    private final List<ApiHandler<?>> handlers;
    private final Loop shard;

    AdminRig() {
        this(NodeSettings.CATALOG.defaults());
    }

    AdminRig(Settings settings) {
        node.settings = settings;
        node.restart();
        NodeIdentity identity = new NodeIdentity("cluster", ControllerRig.NODE_ID, "localhost", 9092, null);
        Topology topology = new SingleNodeTopology(identity, node.lanes);
        handlers = new ArrayList<>(AdminApis.handlers(node.controller, node.controller.catalog(), topology, node.live));
        handlers.addAll(new TransactionCoordinators(
                        Collections.nCopies(CoordinatorSlots.COUNT, new LaneId(1)),
                        topology,
                        null,
                        node.controller::takeProducerId,
                        node.live::current)
                .handlers(new PartitionRouter(node.controller.catalog(), Map.of(), topology), null));
        shard = node.sim.newLoop();
    }

    <R extends ApiMessage> Call<R> post(ApiMessage request, int version, Class<R> type) {
        return Call.send(handlers, shard, request, version, type);
    }

    <R extends ApiMessage> R ask(ApiMessage request, int version, Class<R> type) {
        Call<R> call = post(request, version, type);
        node.sim.settle();
        return call.response();
    }

    static CreatableTopic topic(String name, int partitions, int replicas) {
        return new CreatableTopic().setName(name).setNumPartitions(partitions).setReplicationFactor((short) replicas);
    }

    List<CreatableTopicResult> create(boolean validateOnly, CreatableTopic... topics) {
        var request = new CreateTopicsRequestData().setValidateOnly(validateOnly);
        List.of(topics).forEach(request.topics()::mustAdd);
        return List.copyOf(ask(request, 7, CreateTopicsResponseData.class).topics());
    }

    static MetadataRequestData metadataOf(String name) {
        return new MetadataRequestData().setTopics(List.of(new MetadataRequestTopic().setName(name)));
    }

    MetadataResponseTopic describe(MetadataRequestData request, int version) {
        return ask(request, version, MetadataResponseData.class)
                .topics()
                .iterator()
                .next();
    }
}
