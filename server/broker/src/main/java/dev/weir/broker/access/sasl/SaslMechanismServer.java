package dev.weir.broker.access.sasl;

import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import javax.security.sasl.SaslException;

/** One login in one mechanism. Each step runs off the shards, and may compute for milliseconds, but must not wait. */
interface SaslMechanismServer {
    /** May throw in place of refusing. */
    CompletableFuture<Step> evaluateResponse(byte[] token, long nowMillis) throws SaslException;

    /** SCRAM's tokens are parsed by patterns that take stack for each character. */
    default int maxTokenBytes() {
        return 2048;
    }

    /** What the client is told when a step throws. For passwords it is the same whatever the cause. */
    default String refusal() {
        return "Invalid username or password";
    }

    sealed interface Step {}

    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Challenge(byte[] answer) implements Step {}

    /** A password never expires. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record LoggedIn(byte[] answer, String user, OptionalLong expiresAtMillis) implements Step {}

    record Refusal(String reason) implements Step {}

    /** The connection is closed with no answer, since clients give up on a refusal but try again after that. */
    record Postponement(String reason) implements Step {}
}
