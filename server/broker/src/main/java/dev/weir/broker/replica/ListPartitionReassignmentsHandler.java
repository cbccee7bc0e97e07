package dev.weir.broker.replica;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.TopicMoves;
import dev.weir.broker.catalog.Topology;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.kafka.common.message.ListPartitionReassignmentsRequestData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingPartitionReassignment;
import org.apache.kafka.common.message.ListPartitionReassignmentsResponseData.OngoingTopicReassignment;
import org.apache.kafka.common.protocol.ApiKeys;
import org.jspecify.annotations.Nullable;

/** ListPartitionReassignments 0. It lists the balancer's moves too. */
record ListPartitionReassignmentsHandler(Catalog catalog, Topology topology)
        implements ApiHandler<ListPartitionReassignmentsRequestData> {
    @Override
    public ApiSpec<ListPartitionReassignmentsRequestData> spec() {
        return ApiSpec.of(ApiKeys.LIST_PARTITION_REASSIGNMENTS, ListPartitionReassignmentsRequestData.class, 0, 0);
    }

    @Override
    public void handle(ListPartitionReassignmentsRequestData request, RequestExchange exchange) {
        var response = new ListPartitionReassignmentsResponseData().setErrorMessage(null);
        if (request.topics() == null) {
            catalog.topics()
                    .forEach(topic -> add(topic, topic.moves().underWay().keySet(), response));
        } else {
            request.topics().forEach(asked -> add(catalog.topic(asked.name()), asked.partitionIndexes(), response));
        }
        exchange.reply(response);
    }

    private void add(
            @Nullable Topic topic, Collection<Integer> indexes, ListPartitionReassignmentsResponseData response) {
        if (topic == null) {
            return;
        }
        var moving = new OngoingTopicReassignment().setName(topic.name());
        for (int index : new TreeSet<>(indexes)) {
            TopicMoves.Move move = topic.moves().underWay().get(index);
            if (move != null) {
                List<Integer> from = topology.lane(topic.lanes().get(index)).replicas();
                List<Integer> to = topology.lane(move.target()).replicas();
                // Kafka's tool cancels only a move that adds or removes something, and the same nodes do get new
                // copies.
                boolean onSameNodes = Set.copyOf(from).equals(Set.copyOf(to));
                moving.partitions()
                        .add(new OngoingPartitionReassignment()
                                .setPartitionIndex(index)
                                .setReplicas(Stream.concat(to.stream(), from.stream())
                                        .distinct()
                                        .toList())
                                .setAddingReplicas(to.stream()
                                        .filter(node -> onSameNodes || !from.contains(node))
                                        .toList())
                                .setRemovingReplicas(from.stream()
                                        .filter(node -> !to.contains(node))
                                        .toList()));
            }
        }
        if (!moving.partitions().isEmpty()) {
            response.topics().add(moving);
        }
    }
}
