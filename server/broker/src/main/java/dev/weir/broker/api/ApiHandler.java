package dev.weir.broker.api;

import org.apache.kafka.common.protocol.ApiMessage;

/**
 * Serves one Kafka API. One instance serves every shard, so a handler keeps no mutable state of its own: it sends
 * work to the loop that owns the state.
 *
 * @param <Q> the request's schema class, which also names the API
 */
public interface ApiHandler<Q extends ApiMessage> {
    ApiSpec<Q> spec();

    /**
     * Called on the connection's shard. Must not block, and must end the exchange exactly once. An exception closes
     * the connection. A Produce request's record batches are valid until the exchange ends.
     */
    void handle(Q request, RequestExchange exchange);
}
