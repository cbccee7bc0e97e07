package dev.weir.broker.access.sasl;

import dev.weir.broker.api.RequestExchange;
import org.jspecify.annotations.Nullable;

/** How far one connection has come. Use it on the connection's loop. */
final class SaslState {
    /** Null except between a handshake and the end of its login. */
    @Nullable
    SaslMechanismServer conversation;

    /** Empty until the first handshake. */
    String mechanism = "";

    long loggedInAtNanos;

    static SaslState of(RequestExchange exchange) {
        return exchange.connection().attachment(SaslState.class, SaslState::new);
    }
}
