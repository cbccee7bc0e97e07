package dev.weir.broker.admin;

import static java.util.Map.entry;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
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
import org.apache.kafka.common.requests.DescribeConfigsResponse.ConfigType;

/** DescribeConfigs 1-4, for topics, groups, this broker and its loggers. */
record DescribeConfigsHandler(ResourceRows rows) implements ApiHandler<DescribeConfigsRequestData> {
    @Override
    public ApiSpec<DescribeConfigsRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_CONFIGS, DescribeConfigsRequestData.class, 1, 4);
    }

    @Override
    public void handle(DescribeConfigsRequestData request, RequestExchange exchange) {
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
            boolean ofBroker = resource.resourceType() == ConfigResource.Type.BROKER.id();
            List<String> keys = Objects.requireNonNullElse(resource.configurationKeys(), List.of());
            try {
                result.setConfigs(rows.of(resource.resourceType(), resource.resourceName()).stream()
                        .filter(row -> keys.isEmpty() || keys.contains(row.name()))
                        .map(row -> ofBroker
                                ? entry(row, request).setReadOnly(!BrokerAlterations.isDynamic(row.name()))
                                : shared.computeIfAbsent(row, unused -> entry(row, request)))
                        .toList());
            } catch (ItemRefusal refusal) {
                result.setErrorCode(refusal.error().error().code()).setErrorMessage(refusal.getMessage());
            }
            response.results().add(result);
        }
        exchange.reply(response);
    }

    private static DescribeConfigsResourceResult entry(ConfigRow row, DescribeConfigsRequestData request) {
        DescribeConfigsResourceResult entry = new DescribeConfigsResourceResult()
                .setName(row.name())
                .setValue(row.effective().value())
                .setConfigSource(row.effective().source().id())
                .setConfigType(row.type().id())
                .setIsSensitive(row.type() == ConfigType.PASSWORD)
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
