package dev.weir.broker.access;

import dev.weir.broker.access.quota.QuotaEnforcer;
import dev.weir.broker.access.store.AccessRecords;
import dev.weir.broker.access.store.AccessState;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.metadata.MetadataController;
import dev.weir.log.table.TableChange;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.message.AlterClientQuotasRequestData;
import org.apache.kafka.common.message.AlterClientQuotasRequestData.OpData;
import org.apache.kafka.common.message.AlterClientQuotasResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.apache.kafka.common.requests.ApiError;
import org.jspecify.annotations.Nullable;

/** AlterClientQuotas 0-1, for the byte rates of users and client ids. A quota that would not be enforced is refused. */
record AlterQuotasHandler(MetadataController controller) implements ApiHandler<AlterClientQuotasRequestData> {
    private static final int MAX_ENTITIES = 100_000;
    private static final int MAX_NAME_LENGTH = 1024;

    @Override
    public ApiSpec<AlterClientQuotasRequestData> spec() {
        return ApiSpec.of(ApiKeys.ALTER_CLIENT_QUOTAS, AlterClientQuotasRequestData.class, 0, 1);
    }

    @Override
    public void handle(AlterClientQuotasRequestData request, RequestExchange exchange) {
        List<ApiError> results = new ArrayList<>();
        controller.changeAccess(current -> plan(request, current, results), stored -> {
            var response = new AlterClientQuotasResponseData();
            for (int i = 0; i < results.size(); i++) {
                ApiError error = results.get(i).isFailure() ? results.get(i) : stored;
                response.entries()
                        .add(new AlterClientQuotasResponseData.EntryData()
                                .setErrorCode(error.error().code())
                                .setErrorMessage(error.message())
                                .setEntity(request.entries().get(i).entity().stream()
                                        .map(part -> new AlterClientQuotasResponseData.EntityData()
                                                .setEntityType(part.entityType())
                                                .setEntityName(part.entityName()))
                                        .toList()));
            }
            exchange.reply(response);
        });
    }

    private static List<TableChange> plan(
            AlterClientQuotasRequestData request, AccessState current, List<ApiError> results) {
        Map<ClientQuotaEntity, TableChange> changes = new LinkedHashMap<>();
        for (AlterClientQuotasRequestData.EntryData asked : request.entries()) {
            try {
                ClientQuotaEntity entity = entityOf(asked);
                require(!changes.containsKey(entity), "The request names this entity twice.");
                require(
                        current.quotas().containsKey(entity) || current.quotas().size() + changes.size() < MAX_ENTITIES,
                        "There may be quotas for " + MAX_ENTITIES + " entities.");
                changes.put(
                        entity,
                        AccessRecords.putQuota(
                                entity, applyOps(current.quotas().getOrDefault(entity, Map.of()), asked.ops())));
                results.add(ApiError.NONE);
            } catch (ApiException refusal) {
                results.add(ApiError.fromThrowable(refusal));
            }
        }
        return request.validateOnly() ? List.of() : List.copyOf(changes.values());
    }

    private static ClientQuotaEntity entityOf(AlterClientQuotasRequestData.EntryData asked) {
        Map<String, @Nullable String> parts = new HashMap<>();
        for (AlterClientQuotasRequestData.EntityData part : asked.entity()) {
            require(
                    Set.of(ClientQuotaEntity.USER, ClientQuotaEntity.CLIENT_ID).contains(part.entityType()),
                    "Weir has quotas for users and client ids only.");
            require(
                    part.entityName() == null || part.entityName().length() <= MAX_NAME_LENGTH,
                    "An entity's name may have " + MAX_NAME_LENGTH + " characters.");
            parts.put(part.entityType(), part.entityName());
        }
        require(
                !parts.isEmpty() && parts.size() == asked.entity().size(),
                "An entity is a user, a client id, or one of each.");
        return new ClientQuotaEntity(parts);
    }

    private static Map<String, Double> applyOps(Map<String, Double> before, List<OpData> operations) {
        Map<String, Double> values = new HashMap<>(before);
        for (OpData operation : operations) {
            require(
                    Set.of(QuotaEnforcer.PRODUCER_BYTE_RATE, QuotaEnforcer.CONSUMER_BYTE_RATE)
                            .contains(operation.key()),
                    "Weir has only the quotas " + QuotaEnforcer.PRODUCER_BYTE_RATE + " and "
                            + QuotaEnforcer.CONSUMER_BYTE_RATE + ".");
            require(
                    operation.remove()
                            || (operation.value() >= 1
                                    && operation.value() <= (double) Long.MAX_VALUE
                                    && operation.value() == Math.rint(operation.value())),
                    operation.key() + " must be a whole number above 0.");
            values.compute(operation.key(), (key, old) -> operation.remove() ? null : operation.value());
        }
        return values;
    }

    private static void require(boolean holds, String complaint) {
        if (!holds) {
            throw Errors.INVALID_REQUEST.exception(complaint);
        }
    }
}
