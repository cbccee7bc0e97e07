package dev.weir.cluster.calls;

import dev.weir.broker.api.AmendedExchange;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.route.PartitionRouter;
import dev.weir.log.TopicId;
import dev.weir.nodesettings.Endpoint;
import java.util.function.BiConsumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.FetchResponseData;
import org.apache.kafka.common.message.ProduceResponseData;
import org.apache.kafka.common.protocol.ApiMessage;
import org.apache.kafka.common.protocol.Errors;
import org.jspecify.annotations.Nullable;

/** Tells a client that has come to the wrong node where to go, which spares it a wait and a Metadata request. */
public record LeaderHints(PartitionRouter router) {
    private static final int FIRST_PRODUCE_VERSION = 10;
    private static final int FIRST_FETCH_VERSION = 12;
    private static final int FIRST_FETCH_VERSION_WITH_NODES = 16;

    public ApiHandler<?> route(ApiHandler<?> handler) {
        return switch (handler.spec().key()) {
            case PRODUCE ->
                amending(
                        handler,
                        FIRST_PRODUCE_VERSION,
                        (response, asked) -> amend((ProduceResponseData) response, asked));
            case FETCH ->
                amending(handler, FIRST_FETCH_VERSION, (response, asked) -> amend((FetchResponseData) response, asked));
            default -> handler;
        };
    }

    private static <Q extends ApiMessage> ApiHandler<Q> amending(
            ApiHandler<Q> handler, int firstVersion, BiConsumer<ApiMessage, HintRequest> amendment) {
        return new ApiHandler<>() {
            @Override
            public ApiSpec<Q> spec() {
                return handler.spec();
            }

            @Override
            public void handle(Q request, RequestExchange exchange) {
                HintRequest asked = new HintRequest(
                        exchange.version(), exchange.connection().listener().name());
                handler.handle(
                        request,
                        asked.version() < firstVersion
                                ? exchange
                                : new AmendedExchange(exchange, response -> amendment.accept(response, asked), null));
            }
        };
    }

    private void amend(ProduceResponseData response, HintRequest asked) {
        for (var topic : response.responses()) {
            for (var partition : topic.partitionResponses()) {
                Hint hint = hintFor(partition.errorCode(), topic.name(), topic.topicId(), partition.index());
                if (hint != null) {
                    int id = hint.node().nodeId();
                    partition.currentLeader().setLeaderId(id).setLeaderEpoch(hint.epoch());
                    if (response.nodeEndpoints().find(id) == null) {
                        Endpoint address = hint.node().addressFor(asked.listener());
                        response.nodeEndpoints()
                                .add(new ProduceResponseData.NodeEndpoint()
                                        .setNodeId(id)
                                        .setHost(address.host())
                                        .setPort(address.port())
                                        .setRack(hint.node().rack()));
                    }
                }
            }
        }
    }

    private void amend(FetchResponseData response, HintRequest asked) {
        for (var topic : response.responses()) {
            for (var partition : topic.partitions()) {
                Hint hint = hintFor(partition.errorCode(), topic.topic(), topic.topicId(), partition.partitionIndex());
                if (hint != null) {
                    int id = hint.node().nodeId();
                    partition.currentLeader().setLeaderId(id).setLeaderEpoch(hint.epoch());
                    if (asked.version() >= FIRST_FETCH_VERSION_WITH_NODES
                            && response.nodeEndpoints().find(id) == null) {
                        Endpoint address = hint.node().addressFor(asked.listener());
                        response.nodeEndpoints()
                                .add(new FetchResponseData.NodeEndpoint()
                                        .setNodeId(id)
                                        .setHost(address.host())
                                        .setPort(address.port())
                                        .setRack(hint.node().rack()));
                    }
                }
            }
        }
    }

    private @Nullable Hint hintFor(short error, String name, Uuid id, int index) {
        if (error != Errors.NOT_LEADER_OR_FOLLOWER.code() && error != Errors.FENCED_LEADER_EPOCH.code()) {
            return null;
        }
        Topic topic = id.equals(Uuid.ZERO_UUID)
                ? router.catalog().topic(name)
                : router.catalog().topic(TopicId.of(id));
        LaneView lane = router.viewOf(topic, index);
        NodeIdentity leader = lane == null ? null : router.topology().node(lane.leader());
        return lane == null || leader == null ? null : new Hint(leader, lane.epoch());
    }

    private record HintRequest(short version, String listener) {}

    private record Hint(NodeIdentity node, int epoch) {}
}
