package dev.weir.broker.access.sasl;

import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.api.ApiSpec;
import dev.weir.broker.api.RequestExchange;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.message.SaslAuthenticateRequestData;
import org.apache.kafka.common.message.SaslAuthenticateResponseData;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.protocol.Errors;

/** SaslAuthenticate 0-2. Every failure gets the same answer, after a delay, and ends the connection. */
record SaslAuthenticateHandler(Executor hashing) implements ApiHandler<SaslAuthenticateRequestData> {
    private static final long FAILURE_DELAY_MILLIS = 100;

    /** SCRAM's tokens are parsed by patterns that take stack for each character. */
    private static final int MAX_TOKEN_BYTES = 2048;

    @Override
    public ApiSpec<SaslAuthenticateRequestData> spec() {
        return ApiSpec.of(ApiKeys.SASL_AUTHENTICATE, SaslAuthenticateRequestData.class, 0, 2);
    }

    @Override
    public void handle(SaslAuthenticateRequestData request, RequestExchange exchange) {
        SaslMechanismServer conversation = SaslState.of(exchange).conversation;
        if (conversation == null || exchange.connection().login().isComplete()) {
            fail(exchange, Errors.ILLEGAL_SASL_STATE, "No SASL handshake is under way");
        } else if (request.authBytes().length > MAX_TOKEN_BYTES) {
            fail(exchange, Errors.SASL_AUTHENTICATION_FAILED, "A SASL token may have " + MAX_TOKEN_BYTES + " bytes");
        } else {
            // A connection that has gone frees its place for another, so its work must not stay queued.
            AtomicBoolean gone = new AtomicBoolean();
            exchange.onDisconnect(() -> gone.set(true));
            hashing.execute(() -> {
                if (gone.get()) {
                    exchange.finishSilently();
                } else {
                    exchange.loop().execute(evaluateToken(conversation, request.authBytes(), exchange));
                }
            });
        }
    }

    /** Returns what is left to do on the connection's loop. */
    private static Runnable evaluateToken(SaslMechanismServer conversation, byte[] token, RequestExchange exchange) {
        try {
            byte[] answer = conversation.evaluateResponse(token);
            String user = conversation.user();
            return () -> {
                if (user != null) {
                    exchange.connection().login().completeBySasl(user);
                }
                exchange.reply(
                        new SaslAuthenticateResponseData().setErrorMessage(null).setAuthBytes(answer));
            };
        } catch (SaslException | RuntimeException | StackOverflowError refused) {
            return () -> exchange.loop()
                    .schedule(
                            FAILURE_DELAY_MILLIS,
                            () -> fail(
                                    exchange,
                                    Errors.SASL_AUTHENTICATION_FAILED,
                                    "Authentication failed: Invalid username or password"));
        }
    }

    private static void fail(RequestExchange exchange, Errors error, String message) {
        exchange.connection().login().fail(message);
        exchange.reply(
                new SaslAuthenticateResponseData().setErrorCode(error.code()).setErrorMessage(message));
    }
}
