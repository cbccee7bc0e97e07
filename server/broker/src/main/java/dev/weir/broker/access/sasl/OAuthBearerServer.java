package dev.weir.broker.access.sasl;

import dev.weir.broker.access.oidc.TokenVerdict;
import dev.weir.broker.access.oidc.TokenVerifier;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerClientInitialResponse;

/** RFC 7628: one message, of a bearer token and extensions. As in Kafka, extensions that nobody asked for are ignored. */
record OAuthBearerServer(TokenVerifier tokens) implements SaslMechanismServer {
    static final String MECHANISM = "OAUTHBEARER";

    @Override
    public CompletableFuture<Step> evaluateResponse(byte[] token, long nowMillis) throws SaslException {
        var message = new OAuthBearerClientInitialResponse(token);
        return tokens.verify(message.tokenValue(), nowMillis)
                .thenApply(verdict -> stepFor(verdict, message.authorizationId()));
    }

    private static Step stepFor(TokenVerdict verdict, String actingAs) {
        if (verdict instanceof TokenVerdict.Accepted accepted) {
            return actingAs.isEmpty() || actingAs.equals(accepted.user())
                    ? new LoggedIn(new byte[0], accepted.user(), OptionalLong.of(accepted.expiresAtMillis()))
                    : new Refusal("a client may log in only as its token's user");
        }
        return verdict instanceof TokenVerdict.Refused refused
                ? new Refusal(refused.reason())
                : new Postponement(TokenVerdict.Undecided.REASON);
    }

    /** As much as a request may have before its client has logged in. */
    @Override
    public int maxTokenBytes() {
        return 16 * 1024;
    }

    @Override
    public String refusal() {
        return "the client's message is not of the form that OAUTHBEARER asks for";
    }
}
