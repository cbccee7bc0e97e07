package dev.weir.broker.access.quota;

import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.common.quota.ClientQuotaEntity;
import org.jspecify.annotations.Nullable;

/**
 * The quota that binds a client, and which clients share it.
 *
 * @param user null if all users share it
 * @param clientId null if all client ids share it
 */
record ClientQuota(
        String key, @Nullable String user, @Nullable String clientId, double bytesPerSecond) {
    private enum Part {
        NAMED,
        DEFAULT,
        ABSENT
    }

    /** By Kafka's precedence: a named user before the default user before none, and within each the same for client ids. */
    static @Nullable ClientQuota find(
            Map<ClientQuotaEntity, Map<String, Double>> quotas, String key, String user, String clientId) {
        for (Part ofUser : Part.values()) {
            for (Part ofClient : Part.values()) {
                Map<String, @Nullable String> entity = new HashMap<>(4);
                if (ofUser != Part.ABSENT) {
                    entity.put(ClientQuotaEntity.USER, ofUser == Part.NAMED ? user : null);
                }
                if (ofClient != Part.ABSENT) {
                    entity.put(ClientQuotaEntity.CLIENT_ID, ofClient == Part.NAMED ? clientId : null);
                }
                Double rate = quotas.getOrDefault(new ClientQuotaEntity(entity), Map.of())
                        .get(key);
                if (rate != null) {
                    return new ClientQuota(
                            key, ofUser == Part.ABSENT ? null : user, ofClient == Part.ABSENT ? null : clientId, rate);
                }
            }
        }
        return null;
    }
}
