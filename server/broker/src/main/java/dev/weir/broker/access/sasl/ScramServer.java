package dev.weir.broker.access.sasl;

import dev.weir.broker.catalog.Catalog;
import java.security.InvalidKeyException;
import java.security.MessageDigest;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.security.scram.ScramCredential;
import org.apache.kafka.common.security.scram.internals.ScramFormatter;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFinalMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ClientFirstMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ServerFinalMessage;
import org.apache.kafka.common.security.scram.internals.ScramMessages.ServerFirstMessage;
import org.jspecify.annotations.Nullable;

/**
 * RFC 5802, with the messages and hashes of Kafka's client library. That library's own server refuses librdkafka before 2.6.1,
 * which Linux distributions still ship.
 */
final class ScramServer implements SaslMechanismServer {
    private final Catalog catalog;
    private final ScramMechanism mechanism;
    private @Nullable FirstRound challenge;

    private record FirstRound(
            String name, ScramCredential credential, ClientFirstMessage clientFirst, ServerFirstMessage serverFirst) {
        /** The old librdkafka puts its own nonce in front once more. Either form holds the server's fresh one. */
        boolean matchesNonce(String nonce) {
            return nonce.equals(serverFirst.nonce()) || nonce.equals(clientFirst.nonce() + serverFirst.nonce());
        }
    }

    ScramServer(Catalog catalog, ScramMechanism mechanism) {
        this.catalog = catalog;
        this.mechanism = mechanism;
    }

    @Override
    public CompletableFuture<Step> evaluateResponse(byte[] token, long nowMillis) throws SaslException {
        if (challenge == null) {
            challenge = challenge(new ClientFirstMessage(token));
            return CompletableFuture.completedFuture(
                    new Challenge(challenge.serverFirst().toBytes()));
        }
        try {
            ServerFinalMessage answer = verify(challenge, new ClientFinalMessage(token));
            return CompletableFuture.completedFuture(
                    new LoggedIn(answer.toBytes(), challenge.name(), OptionalLong.empty()));
        } catch (InvalidKeyException refused) {
            throw new SaslException("This JDK cannot compute " + mechanism.macAlgorithm(), refused);
        }
    }

    private FirstRound challenge(ClientFirstMessage first) throws SaslException {
        String name = ScramFormatter.username(first.saslName());
        String actingAs = ScramFormatter.username(first.authorizationId());
        if (first.extensions().tokenAuthenticated() || !(actingAs.isEmpty() || actingAs.equals(name))) {
            throw new SaslException("A client may log in only as itself");
        }
        ScramCredential credential =
                PasswordHashes.credentialOf(catalog.access().users(), name, mechanism);
        String nonce = PasswordHashes.formatter(mechanism).secureRandomString();
        return new FirstRound(
                name,
                credential,
                first,
                new ServerFirstMessage(first.nonce(), nonce, credential.salt(), credential.iterations()));
    }

    private ServerFinalMessage verify(FirstRound asked, ClientFinalMessage last)
            throws SaslException, InvalidKeyException {
        ScramFormatter formatter = PasswordHashes.formatter(mechanism);
        ScramCredential credential = asked.credential();
        byte[] signature =
                formatter.clientSignature(credential.storedKey(), asked.clientFirst(), asked.serverFirst(), last);
        if (!asked.matchesNonce(last.nonce())
                || !MessageDigest.isEqual(formatter.storedKey(signature, last.proof()), credential.storedKey())) {
            throw new SaslException("The nonce or the proof is wrong");
        }
        return new ServerFinalMessage(
                null,
                formatter.serverSignature(credential.serverKey(), asked.clientFirst(), asked.serverFirst(), last));
    }
}
