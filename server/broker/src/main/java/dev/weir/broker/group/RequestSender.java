package dev.weir.broker.group;

import dev.weir.broker.api.RequestExchange;

/** What a request's connection and version add to its fields. */
public record RequestSender(short version, String clientId, String clientHost) {
    public static RequestSender of(RequestExchange exchange) {
        return new RequestSender(exchange.version(), exchange.clientId(), exchange.clientHost());
    }
}
