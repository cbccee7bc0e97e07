package dev.weir.oauth;

import java.util.Map;
import javax.security.sasl.SaslException;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.oauthbearer.internals.OAuthBearerClientInitialResponse;

/** A Kafka client's login by OAUTHBEARER. The source is asked at each connection and each re-authentication. */
public record BearerLogin(TokenSource tokens, Map<String, String> extensions) {
    public static final String MECHANISM = "OAUTHBEARER";

    /** Kafka hands the properties that it does not know to its callback handlers. */
    static final String PROPERTY = "weir.bearer.login";

    /** Throws {@link IllegalArgumentException} for an extension that SASL cannot carry. */
    public BearerLogin {
        checkExtensions(extensions);
    }

    public static void checkExtensions(Map<String, String> extensions) {
        extensions.forEach((name, value) -> {
            try {
                OAuthBearerClientInitialResponse.validateExtensions(new SaslExtensions(Map.of(name, value)));
            } catch (SaslException invalid) {
                // Its message quotes the value.
                throw new IllegalArgumentException("the extension '" + name
                        + "' needs a name of letters other than 'auth', and a value of printable ASCII");
            }
        });
    }

    /** To add to a client's properties, beside a {@code security.protocol} with SASL. */
    public Map<String, Object> properties() {
        return Map.of(
                SaslConfigs.SASL_MECHANISM,
                MECHANISM,
                SaslConfigs.SASL_JAAS_CONFIG,
                BearerLoginModule.class.getName() + " required;",
                SaslConfigs.SASL_CLIENT_CALLBACK_HANDLER_CLASS,
                BearerCallbackHandler.class,
                PROPERTY,
                this);
    }

    @Override
    public String toString() {
        return MECHANISM;
    }
}
