package dev.weir.broker.access.sasl;

import dev.weir.broker.api.Exchange;
import org.jspecify.annotations.Nullable;

/** How far one connection has come. Use it on the connection's loop. */
final class SaslState {
    /** Null until the handshake. */
    @Nullable
    Conversation conversation;

    static SaslState of(Exchange exchange) {
        return exchange.connection().attachment(SaslState.class, SaslState::new);
    }
}
