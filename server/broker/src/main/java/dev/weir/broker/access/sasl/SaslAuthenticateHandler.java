package dev.weir.broker.access.sasl;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.ClientLogin;
import dev.weir.broker.api.RequestExchange;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/**
 * SaslAuthenticate 0-2. A refusal is answered after a delay, and ends the connection. A session lasts until its token
 * expires, and at most for {@code maxSessionMillis}.
 */
record SaslAuthenticateHandler(Executor checking, Optional<Integer> maxSessionMillis)
        implements ApiHandler<SaslAuthenticateRequestData> {
    private static final long FAILURE_DELAY_MILLIS = 100;

    @Override
    public ApiSpec<SaslAuthenticateRequestData> spec() {
        return ApiSpec.of(ApiKeys.SASL_AUTHENTICATE, SaslAuthenticateRequestData.class, 0, 2);
    }

    @Override
    public void handle(SaslAuthenticateRequestData request, RequestExchange exchange) {
        SaslMechanismServer conversation = SaslState.of(exchange).conversation;
        if (conversation == null) {
            fail(exchange, Errors.ILLEGAL_SASL_STATE, "No SASL handshake is under way");
        } else if (request.authBytes().length > conversation.maxTokenBytes()) {
            fail(
                    exchange,
                    Errors.SASL_AUTHENTICATION_FAILED,
                    "A SASL token may have " + conversation.maxTokenBytes() + " bytes");
        } else {
            // A connection that has gone frees its place for another, so its work must not stay queued.
            AtomicBoolean gone = new AtomicBoolean();
            exchange.onDisconnect(() -> gone.set(true));
            long nowMillis = exchange.loop().nowMillis();
            checking.execute(() -> {
                if (gone.get()) {
                    exchange.finishSilently();
                } else {
                    var unused = evaluate(conversation, request.authBytes(), nowMillis)
                            .exceptionally(thrown -> new SaslMechanismServer.Refusal(conversation.refusal()))
                            .thenAcceptAsync(step -> take(step, exchange), exchange.loop());
                }
            });
        }
    }

    private static CompletableFuture<SaslMechanismServer.Step> evaluate(
            SaslMechanismServer conversation, byte[] token, long nowMillis) {
        try {
            return conversation.evaluateResponse(token, nowMillis);
        } catch (SaslException | RuntimeException | StackOverflowError refused) {
            return CompletableFuture.failedFuture(refused);
        }
    }

    private void take(SaslMechanismServer.Step step, RequestExchange exchange) {
        if (step instanceof SaslMechanismServer.Challenge challenge) {
            exchange.reply(success(challenge.answer()));
        } else if (step instanceof SaslMechanismServer.LoggedIn proof) {
            logIn(proof, exchange);
        } else if (step instanceof SaslMechanismServer.Refusal refusal) {
            refuse(exchange, refusal.reason());
        } else if (step instanceof SaslMechanismServer.Postponement postponement) {
            exchange.disconnect(postponement.reason());
        }
    }

    private void logIn(SaslMechanismServer.LoggedIn proof, RequestExchange exchange) {
        ClientLogin login = exchange.connection().login();
        if (!login.isComplete()) {
            if (proof.expiresAtMillis().isPresent()) {
                login.complete(proof.user());
            } else {
                login.completeByPassword(proof.user());
            }
        } else if (!login.user().equals(proof.user())) {
            refuse(exchange, "a connection cannot change its user when it re-authenticates");
            return;
        }
        SaslState state = SaslState.of(exchange);
        state.conversation = null;
        state.loggedInAtNanos = exchange.loop().nowNanos();
        long lifetimeMillis = lifetimeMillis(proof, exchange.loop().nowMillis());
        if (lifetimeMillis > 0) {
            login.expireAt(state.loggedInAtNanos + TimeUnit.MILLISECONDS.toNanos(lifetimeMillis));
        }
        // Version 0 has no place for it. Its client is cut off when the time comes, and connects again.
        exchange.reply(success(proof.answer()).setSessionLifetimeMs(exchange.version() == 0 ? 0 : lifetimeMillis));
    }

    /** As on the wire, 0 means no end. The bound of 24 days keeps clients' sums in nanoseconds from overflowing. */
    private long lifetimeMillis(SaslMechanismServer.LoggedIn proof, long nowMillis) {
        if (proof.expiresAtMillis().isEmpty()) {
            return maxSessionMillis.orElse(0);
        }
        long leftMillis = proof.expiresAtMillis().getAsLong() - nowMillis;
        return Math.max(1, Math.min(leftMillis, maxSessionMillis.orElse(Integer.MAX_VALUE)));
    }

    private static SaslAuthenticateResponseData success(byte[] answer) {
        return new SaslAuthenticateResponseData().setErrorMessage(null).setAuthBytes(answer);
    }

    private static void refuse(RequestExchange exchange, String reason) {
        exchange.loop()
                .schedule(
                        FAILURE_DELAY_MILLIS,
                        () -> fail(exchange, Errors.SASL_AUTHENTICATION_FAILED, "Authentication failed: " + reason));
    }

    private static void fail(RequestExchange exchange, Errors error, String message) {
        exchange.connection().login().fail(message);
        exchange.reply(
                new SaslAuthenticateResponseData().setErrorCode(error.code()).setErrorMessage(message));
    }
}
