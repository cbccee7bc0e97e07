package dev.weir.broker.access.sasl;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.RequestExchange;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.message.SaslHandshakeRequestData;
import org.apache.kafka.common.message.SaslHandshakeResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * SaslHandshake 0-1. A client whose session has a lifetime may log in again on the same connection (KIP-368).
 *
 * @param mechanisms by name; empty if SASL is off
 */
record SaslHandshakeHandler(Map<String, Supplier<SaslMechanismServer>> mechanisms)
        implements ApiHandler<SaslHandshakeRequestData> {
    /** Kafka refuses a client that logs in more often. One whose token is about to expire does that innocently, so here it waits. */
    private static final long MIN_REAUTH_INTERVAL_MILLIS = 1000;

    @Override
    public ApiSpec<SaslHandshakeRequestData> spec() {
        return ApiSpec.of(ApiKeys.SASL_HANDSHAKE, SaslHandshakeRequestData.class, 0, 1);
    }

    @Override
    public void handle(SaslHandshakeRequestData request, RequestExchange exchange) {
        ClientLogin login = exchange.connection().login();
        SaslState state = SaslState.of(exchange);
        Supplier<SaslMechanismServer> mechanism = mechanisms.get(request.mechanism());
        if (mechanisms.isEmpty()) {
            fail(exchange, Errors.ILLEGAL_SASL_STATE, "it tried to log in, but enable_sasl is off");
        } else if (state.conversation != null
                || (login.isComplete() && (!login.expires() || exchange.version() == 0))) {
            fail(exchange, Errors.ILLEGAL_SASL_STATE, "it began SASL twice");
        } else if (mechanism == null) {
            fail(exchange, Errors.UNSUPPORTED_SASL_MECHANISM, "its SASL mechanism is none of " + mechanisms.keySet());
        } else if (login.isComplete() && !request.mechanism().equals(state.mechanism)) {
            fail(
                    exchange,
                    Errors.UNSUPPORTED_SASL_MECHANISM,
                    "it re-authenticated by another mechanism than " + state.mechanism);
        } else {
            state.conversation = mechanism.get();
            state.mechanism = request.mechanism();
            if (exchange.version() == 0) {
                login.expectBareTokens();
            }
            long waitMillis = MIN_REAUTH_INTERVAL_MILLIS
                    - TimeUnit.NANOSECONDS.toMillis(exchange.loop().nowNanos() - state.loggedInAtNanos);
            if (login.isComplete() && waitMillis > 0) {
                exchange.loop().schedule(waitMillis, () -> reply(exchange, Errors.NONE));
            } else {
                reply(exchange, Errors.NONE);
            }
        }
    }

    private void fail(RequestExchange exchange, Errors error, String reason) {
        exchange.connection().login().fail(reason);
        reply(exchange, error);
    }

    private void reply(RequestExchange exchange, Errors error) {
        exchange.reply(new SaslHandshakeResponseData()
                .setErrorCode(error.code())
                .setMechanisms(List.copyOf(mechanisms.keySet())));
    }
}
