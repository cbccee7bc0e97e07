package dev.weir.broker.access.sasl;

import dev.weir.broker.catalog.Catalog;
import java.security.GeneralSecurityException;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.NameCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.sasl.SaslException;
import javax.security.sasl.SaslServer;
import org.apache.kafka.common.security.scram.ScramCredentialCallback;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.apache.kafka.common.security.scram.internals.ScramSaslServer;
import org.jspecify.annotations.Nullable;

/** RFC 5802, by the server in Kafka's client library. */
final class ScramConversation implements Conversation {
    private final Catalog catalog;
    private final ScramMechanism mechanism;
    private @Nullable SaslServer server;
    private String claimed = "";

    ScramConversation(Catalog catalog, ScramMechanism mechanism) {
        this.catalog = catalog;
        this.mechanism = mechanism;
    }

    @Override
    public byte[] answer(byte[] token) throws SaslException {
        try {
            if (server == null) {
                server = new ScramSaslServer(mechanism, Map.of(), this::supply);
            }
            return server.evaluateResponse(token);
        } catch (GeneralSecurityException failure) {
            throw new SaslException("This JDK lacks " + mechanism.macAlgorithm(), failure);
        }
    }

    private void supply(Callback[] callbacks) throws UnsupportedCallbackException {
        for (Callback callback : callbacks) {
            if (callback instanceof NameCallback name) {
                claimed = name.getDefaultName();
            } else if (callback.getClass() == ScramCredentialCallback.class) {
                ((ScramCredentialCallback) callback)
                        .scramCredential(Passwords.credentialOf(catalog.access().users(), claimed, mechanism));
            } else {
                // Its subclass asks for a delegation token.
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    @Override
    public @Nullable String user() {
        return server != null && server.isComplete() ? claimed : null;
    }
}
