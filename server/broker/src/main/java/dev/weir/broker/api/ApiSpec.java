package dev.weir.broker.api;

import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.ApiMessage;

/**
 * The API and versions that a handler serves. ApiVersions advertises exactly these.
 *
 * @param pipelined whether a request may start while earlier ones of the same API are still unanswered on its
 *     connection. Any other request waits for all before it, so a client sees Kafka's one-at-a-time order.
 */
public record ApiSpec<Q extends ApiMessage>(
        ApiKeys key, Class<Q> requestType, int minVersion, int maxVersion, boolean pipelined) {

    public static <Q extends ApiMessage> ApiSpec<Q> of(ApiKeys key, Class<Q> type, int minVersion, int maxVersion) {
        return new ApiSpec<>(key, type, minVersion, maxVersion, false);
    }

    public ApiSpec<Q> withPipelining() {
        return new ApiSpec<>(key, requestType, minVersion, maxVersion, true);
    }

    public boolean serves(short version) {
        return version >= minVersion && version <= maxVersion;
    }
}
