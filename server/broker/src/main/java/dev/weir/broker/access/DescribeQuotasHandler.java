package dev.weir.broker.access;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData;
import org.apache.kafka.common.message.DescribeClientQuotasRequestData.ComponentData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData;
import org.apache.kafka.common.message.DescribeClientQuotasResponseData.ValueData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.requests.DescribeClientQuotasRequest;

/** DescribeClientQuotas 0-1. */
record DescribeQuotasHandler(Catalog catalog) implements ApiHandler<DescribeClientQuotasRequestData> {
    @Override
    public ApiSpec<DescribeClientQuotasRequestData> spec() {
        return ApiSpec.of(ApiKeys.DESCRIBE_CLIENT_QUOTAS, DescribeClientQuotasRequestData.class, 0, 1);
    }

    @Override
    public void handle(DescribeClientQuotasRequestData request, RequestExchange exchange) {
        var response = new DescribeClientQuotasResponseData().setErrorMessage(null);
        List<ComponentData> filter = request.components();
        if (filter.stream()
                        .map(ComponentData::entityType)
                        .filter(ClientQuotaEntity::isValidEntityType)
                        .distinct()
                        .count()
                < filter.size()) {
            response.setErrorCode(Errors.INVALID_REQUEST.code())
                    .setErrorMessage("The filter repeats an entity type, or has an unknown one.");
        } else {
            catalog.access().quotas().forEach((entity, values) -> {
                if (filter.stream().allMatch(component -> matches(component, entity))
                        && (!request.strict() || entity.entries().size() == filter.size())) {
                    response.entries().add(describe(entity, values));
                }
            });
        }
        exchange.reply(response);
    }

    private static boolean matches(ComponentData component, ClientQuotaEntity entity) {
        String name = entity.entries().get(component.entityType());
        return entity.entries().containsKey(component.entityType())
                && switch (component.matchType()) {
                    case DescribeClientQuotasRequest.MATCH_TYPE_EXACT -> name != null && name.equals(component.match());
                    case DescribeClientQuotasRequest.MATCH_TYPE_DEFAULT -> name == null;
                    default -> true;
                };
    }

    private static DescribeClientQuotasResponseData.EntryData describe(
            ClientQuotaEntity entity, Map<String, Double> values) {
        var entry = new DescribeClientQuotasResponseData.EntryData();
        entity.entries()
                .forEach((type, name) -> entry.entity()
                        .add(new DescribeClientQuotasResponseData.EntityData()
                                .setEntityType(type)
                                .setEntityName(name)));
        values.forEach(
                (key, value) -> entry.values().add(new ValueData().setKey(key).setValue(value)));
        return entry;
    }
}
