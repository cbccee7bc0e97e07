package dev.weir.oauth;

import java.security.Provider;
import java.security.Security;
import java.util.Map;
import javax.security.auth.Subject;
import javax.security.auth.callback.CallbackHandler;
import javax.security.auth.spi.LoginModule;
import javax.security.sasl.SaslClient;
import javax.security.sasl.SaslClientFactory;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerSaslClient;
import org.jspecify.annotations.Nullable;

/**
 * The JAAS module that Kafka insists on. All it does is register the mechanism. Kafka's module would claim OAUTHBEARER for
 * the whole JVM, and the relocated copy in an embedded Weir would then break the application's own clients.
 */
public final class BearerLoginModule implements LoginModule {
    static {
        // First, because Kafka's factory throws at a handler of another copy, whereas this one lets the next have a
        // turn.
        Security.insertProviderAt(new Registration(), 1);
    }

    public BearerLoginModule() {}

    @Override
    public void initialize(Subject subject, CallbackHandler handler, Map<String, ?> shared, Map<String, ?> options) {}

    @Override
    public boolean login() {
        return true;
    }

    @Override
    public boolean commit() {
        return true;
    }

    @Override
    public boolean abort() {
        return true;
    }

    @Override
    public boolean logout() {
        return true;
    }

    private static final class Registration extends Provider {
        private static final long serialVersionUID = 1L;

        Registration() {
            super("Weir OAUTHBEARER", "1", "SASL/OAUTHBEARER for Weir's own Kafka clients");
            put("SaslClientFactory." + BearerLogin.MECHANISM, Factory.class.getName());
        }
    }

    /** It is public because the JDK makes it. */
    public static final class Factory implements SaslClientFactory {
        public Factory() {}

        @Override
        public @Nullable SaslClient createSaslClient(
                String[] mechanisms,
                String authorizationId,
                String protocol,
                String serverName,
                Map<String, ?> properties,
                CallbackHandler handler) {
            return handler instanceof BearerCallbackHandler own ? new OAuthBearerSaslClient(own) : null;
        }

        @Override
        public String[] getMechanismNames(Map<String, ?> properties) {
            return new String[] {BearerLogin.MECHANISM};
        }
    }
}
