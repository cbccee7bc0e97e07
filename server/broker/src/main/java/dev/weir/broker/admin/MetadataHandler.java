package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.KeyedLists;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.AuthorizedOperations;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.NodeIdentity;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.catalog.Topology;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.broker.metadata.TopicNames;
import dev.weir.log.TopicId;
import dev.weir.nodesettings.Endpoint;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.message.MetadataRequestData;
import org.apache.kafka.common.message.MetadataRequestData.MetadataRequestTopic;
import org.apache.kafka.common.message.MetadataResponseData;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseBroker;
import org.apache.kafka.common.message.MetadataResponseData.MetadataResponseTopic;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * Metadata 0-13. A request that auto-creates topics waits for them and describes them, which spares the client a
 * back-off. From version 12 a topic may be named by id.
 *
 * @param autoCreates whether this node creates missing topics just now
 */
record MetadataHandler(
        MetadataController controller,
        Catalog catalog,
        Topology topology,
        TopicDescriber describer,
        BooleanSupplier autoCreates,
        Supplier<TopicShape> defaultShape)
        implements ApiHandler<MetadataRequestData> {
    @Override
    public ApiSpec<MetadataRequestData> spec() {
        return ApiSpec.of(ApiKeys.METADATA, MetadataRequestData.class, 0, 13);
    }

    @Override
    public void handle(MetadataRequestData request, RequestExchange exchange) {
        String listener = exchange.connection().listener().name();
        // Version 0 has no null list, and asks for every topic with an empty one.
        if (request.topics() == null
                || (exchange.version() == 0 && request.topics().isEmpty())) {
            exchange.reply(response(request, listener, catalog.topics().stream().map(describer::describe)));
            return;
        }
        Set<MetadataRequestTopic> asked = new LinkedHashSet<>(request.topics());
        Consumer<Map<String, Errors>> reply = creationErrors -> exchange.reply(response(
                request, listener, asked.stream().map(topic -> describe(topic, creationErrors, exchange.version()))));
        List<String> missing = request.allowAutoTopicCreation() && autoCreates.getAsBoolean()
                ? asked.stream()
                        .filter(this::isCreatable)
                        .map(MetadataRequestTopic::name)
                        .toList()
                : List.of();
        if (missing.isEmpty()) {
            reply.accept(Map.of());
        } else {
            create(missing, errors -> exchange.loop().execute(() -> reply.accept(errors)));
        }
    }

    private boolean isCreatable(MetadataRequestTopic topic) {
        return isNamed(topic)
                && catalog.topic(topic.name()) == null
                && TopicNames.checkCreatable(topic.name()).isSuccess();
    }

    private static boolean isNamed(MetadataRequestTopic topic) {
        return topic.name() != null && topic.topicId().equals(Uuid.ZERO_UUID);
    }

    /** Reports, for each name, the error to give if the topic turns out to be missing still. */
    private void create(List<String> names, Consumer<Map<String, Errors>> done) {
        TopicShape shape = defaultShape.get();
        controller.createMissing(names, shape.partitions(), shape.replicationFactor(), results -> {
            Map<String, Errors> errors = new HashMap<>();
            for (int i = 0; i < names.size(); i++) {
                Errors error = results.get(i);
                errors.put(
                        names.get(i),
                        switch (error) {
                            case INVALID_TOPIC_EXCEPTION, INVALID_REPLICATION_FACTOR, POLICY_VIOLATION -> error;
                            default -> Errors.LEADER_NOT_AVAILABLE;
                        });
            }
            done.accept(errors);
        });
    }

    private MetadataResponseTopic describe(
            MetadataRequestTopic asked, Map<String, Errors> creationErrors, short version) {
        if (isNamed(asked)) {
            Topic topic = catalog.topic(asked.name());
            if (topic != null) {
                return describer.describe(topic);
            }
            Errors error = TopicNames.checkForm(asked.name()).isFailure()
                    ? Errors.INVALID_TOPIC_EXCEPTION
                    : creationErrors.getOrDefault(asked.name(), Errors.UNKNOWN_TOPIC_OR_PARTITION);
            return new MetadataResponseTopic().setName(asked.name()).setErrorCode(error.code());
        }
        MetadataResponseTopic refusal = new MetadataResponseTopic().setTopicId(asked.topicId());
        if (version < 12) {
            // Versions 10 and 11 have the field, but their reply cannot do without a name.
            return refusal.setName(Objects.requireNonNullElse(asked.name(), ""))
                    .setErrorCode(Errors.INVALID_REQUEST.code());
        }
        Topic topic = catalog.topic(TopicId.of(asked.topicId()));
        return topic == null
                ? refusal.setName(null).setErrorCode(Errors.UNKNOWN_TOPIC_ID.code())
                : describer.describe(topic);
    }

    private MetadataResponseData response(
            MetadataRequestData request, String listener, Stream<MetadataResponseTopic> topics) {
        MetadataResponseData response = new MetadataResponseData()
                .setClusterId(topology.self().clusterId())
                .setControllerId(topology.controllerId());
        for (NodeIdentity node : topology.serving()) {
            Endpoint address = node.addressFor(listener);
            response.brokers()
                    .add(new MetadataResponseBroker()
                            .setNodeId(node.nodeId())
                            .setHost(address.host())
                            .setPort(address.port())
                            .setRack(node.rack()));
        }
        if (request.includeClusterAuthorizedOperations()) {
            response.setClusterAuthorizedOperations(AuthorizedOperations.ON_CLUSTER);
        }
        List<MetadataResponseTopic> described = topics.toList();
        KeyedLists.makeRoom(response.topics(), described.size());
        described.forEach(topic -> {
            if (request.includeTopicAuthorizedOperations()) {
                topic.setTopicAuthorizedOperations(AuthorizedOperations.ON_TOPIC);
            }
            response.topics().add(topic);
        });
        return response;
    }
}
