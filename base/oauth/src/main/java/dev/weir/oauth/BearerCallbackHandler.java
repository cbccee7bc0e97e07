package dev.weir.oauth;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.UnsupportedCallbackException;
import javax.security.auth.login.AppConfigurationEntry;
import org.apache.kafka.common.security.auth.AuthenticateCallbackHandler;
import org.apache.kafka.common.security.auth.SaslExtensions;
import org.apache.kafka.common.security.auth.SaslExtensionsCallback;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerToken;
import org.apache.kafka.common.security.oauthbearer.OAuthBearerTokenCallback;
import org.jspecify.annotations.Nullable;

/** Answers Kafka's SASL client from a {@link BearerLogin}. It is public because Kafka makes it. */
public final class BearerCallbackHandler implements AuthenticateCallbackHandler {
    /** RFC 6750's. Anything else could pass for a further field of the SASL message. */
    private static final Pattern TOKEN = Pattern.compile("[-._~+/A-Za-z0-9]+=*");

    private @Nullable BearerLogin login;

    public BearerCallbackHandler() {}

    @Override
    public void configure(Map<String, ?> configs, String mechanism, List<AppConfigurationEntry> jaas) {
        login = (BearerLogin) configs.get(BearerLogin.PROPERTY);
    }

    @Override
    public void handle(Callback[] callbacks) throws IOException, UnsupportedCallbackException {
        BearerLogin configured = requireNonNull(login);
        for (Callback callback : callbacks) {
            if (callback instanceof OAuthBearerTokenCallback asked) {
                asked.token(new OpaqueToken(tidy(configured.tokens().token())));
            } else if (callback instanceof SaslExtensionsCallback asked) {
                asked.extensions(new SaslExtensions(configured.extensions()));
            } else {
                throw new UnsupportedCallbackException(callback);
            }
        }
    }

    /** A token from a file comes with a newline, and from some editors with a byte order mark. */
    private static String tidy(String text) throws IOException {
        String token = text.replaceFirst("^\uFEFF", "").strip();
        if (!TOKEN.matcher(token).matches()) {
            throw new IOException(
                    token.isEmpty()
                            ? "the token is empty"
                            : "the token has spaces, quotes or other characters that no token has; give the token alone");
        }
        return token;
    }

    @Override
    public void close() {}

    /** Only the broker looks inside a token, and the SASL client uses nothing but the value. */
    private record OpaqueToken(String value) implements OAuthBearerToken {
        @Override
        public Set<String> scope() {
            return Set.of();
        }

        @Override
        public long lifetimeMs() {
            return Long.MAX_VALUE;
        }

        @Override
        public String principalName() {
            return "the token's user";
        }

        @Override
        public @Nullable Long startTimeMs() {
            return null;
        }

        @Override
        public String toString() {
            return "a token";
        }
    }
}
