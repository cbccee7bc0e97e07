package dev.weir.broker.access.sasl;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.RequestExchange;
import dev.weir.broker.catalog.Catalog;
import java.util.List;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;

/** SaslHandshake 0-1. A connection logs in once: there is no re-authentication. */
record SaslHandshakeHandler(Catalog catalog, boolean enabled) implements ApiHandler<SaslHandshakeRequestData> {
    private static final List<String> MECHANISMS = List.of("SCRAM-SHA-256", "SCRAM-SHA-512", PlainServer.MECHANISM);

    @Override
    public ApiSpec<SaslHandshakeRequestData> spec() {
        return ApiSpec.of(ApiKeys.SASL_HANDSHAKE, SaslHandshakeRequestData.class, 0, 1);
    }

    @Override
    public void handle(SaslHandshakeRequestData request, RequestExchange exchange) {
        ClientLogin login = exchange.connection().login();
        SaslState state = SaslState.of(exchange);
        var response = new SaslHandshakeResponseData().setMechanisms(enabled ? MECHANISMS : List.of());
        if (!enabled || state.conversation != null) {
            response.setErrorCode(Errors.ILLEGAL_SASL_STATE.code());
            login.fail(enabled ? "it began SASL twice" : "it tried to log in, but enable_sasl is off");
        } else if (!MECHANISMS.contains(request.mechanism())) {
            response.setErrorCode(Errors.UNSUPPORTED_SASL_MECHANISM.code());
            login.fail("its SASL mechanism is none of " + MECHANISMS);
        } else {
            state.conversation = request.mechanism().equals(PlainServer.MECHANISM)
                    ? new PlainServer(catalog)
                    : new ScramServer(catalog, ScramMechanism.forMechanismName(request.mechanism()));
            if (exchange.version() == 0) {
                login.expectBareTokens();
            }
        }
        exchange.reply(response);
    }
}
