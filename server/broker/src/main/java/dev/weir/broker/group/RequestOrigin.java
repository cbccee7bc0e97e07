package dev.weir.broker.group;

import dev.weir.broker.api.RequestExchange;

/** What a request's connection and version add to its fields. */
public record RequestOrigin(short version, String clientId, String clientHost) {
    public static RequestOrigin of(RequestExchange exchange) {
        return new RequestOrigin(exchange.version(), exchange.clientId(), exchange.clientHost());
    }
}
