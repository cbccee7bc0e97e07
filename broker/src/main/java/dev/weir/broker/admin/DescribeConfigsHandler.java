package dev.weir.broker.admin;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.Exchange;
import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.TopicNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.message.DescribeConfigsRequestData;
import org.apache.kafka.common.message.DescribeConfigsRequestData.DescribeConfigsResource;
import org.apache.kafka.common.message.DescribeConfigsResponseData;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResourceResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsResult;
import org.apache.kafka.common.message.DescribeConfigsResponseData.DescribeConfigsSynonym;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** DescribeConfigs 1-4, for topics and for this broker. The broker's settings are read-only. */
record DescribeConfigsHandler(Catalog catalog, int nodeId, TopicConfigRows topicRows, List<ConfigRow> brokerRows)
        implements ApiHandler<DescribeConfigsRequestData> {
    @Override
    public ApiSpec<DescribeConfigsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_CONFIGS, DescribeConfigsRequestData.class, 1, 4);
    }

    @Override
    public void handle(DescribeConfigsRequestData request, Exchange exchange) {
        // Most rows are defaults, which thousands of topics can share.
        Map<ConfigRow, DescribeConfigsResourceResult> shared = new HashMap<>();
        DescribeConfigsResponseData response = new DescribeConfigsResponseData();
        Set<String> answered = new HashSet<>();
        for (DescribeConfigsResource resource : request.resources()) {
            // An answer is hundreds of times the size of its question.
            if (!answered.add(resource.resourceType() + " " + resource.resourceName())) {
                continue;
            }
            DescribeConfigsResult result = new DescribeConfigsResult()
                    .setResourceType(resource.resourceType())
                    .setResourceName(resource.resourceName())
                    .setErrorMessage(null);
            boolean readOnly = resource.resourceType() == ConfigResource.Type.BROKER.id();
            List<String> keys = Objects.requireNonNullElse(resource.configurationKeys(), List.of());
            try {
                result.setConfigs(rows(resource).stream()
                        .filter(row -> keys.isEmpty() || keys.contains(row.name()))
                        .map(row -> readOnly
                                ? entry(row, request).setReadOnly(true)
                                : shared.computeIfAbsent(row, unused -> entry(row, request)))
                        .toList());
            } catch (Refusal refusal) {
                result.setErrorCode(refusal.error().error().code()).setErrorMessage(refusal.getMessage());
            }
            response.results().add(result);
        }
        exchange.reply(response);
    }

    private List<ConfigRow> rows(DescribeConfigsResource resource) throws Refusal {
        return switch (ConfigResource.Type.forId(resource.resourceType())) {
            case TOPIC -> rowsOfTopic(resource.resourceName());
            case BROKER -> rowsOfBroker(resource.resourceName());
            default ->
                throw new Refusal(
                        Errors.INVALID_REQUEST,
                        "Only topics and brokers have settings, not resource type " + resource.resourceType() + ".");
        };
    }

    private List<ConfigRow> rowsOfTopic(String name) throws Refusal {
        Refusal.unlessSuccess(TopicNames.checkForm(name));
        Topic topic = catalog.topic(name);
        if (topic == null) {
            throw new Refusal(TopicNames.unknown(name));
        }
        return topicRows.ofTopic(topic.overrides());
    }

    private List<ConfigRow> rowsOfBroker(String name) throws Refusal {
        if (name.isEmpty()) {
            // That asks for the cluster's dynamic defaults, of which there are none.
            return List.of();
        }
        if (!name.equals(Integer.toString(nodeId))) {
            throw new Refusal(Errors.INVALID_REQUEST, "This is broker " + nodeId + ", not '" + name + "'.");
        }
        return brokerRows;
    }

    private static DescribeConfigsResourceResult entry(ConfigRow row, DescribeConfigsRequestData request) {
        DescribeConfigsResourceResult entry = new DescribeConfigsResourceResult()
                .setName(row.name())
                .setValue(row.effective().value())
                .setConfigSource(row.effective().source().id())
                .setConfigType(row.type().id())
                .setDocumentation(request.includeDocumentation() ? row.doc() : null);
        if (request.includeSynonyms()) {
            entry.setSynonyms(row.layers().stream()
                    .map(layer -> new DescribeConfigsSynonym()
                            .setName(layer.name())
                            .setValue(layer.value())
                            .setSource(layer.source().id()))
                    .toList());
        }
        return entry;
    }
}
