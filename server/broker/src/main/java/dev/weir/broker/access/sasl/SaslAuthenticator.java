package dev.weir.broker.access.sasl;

import dev.weir.broker.access.oidc.TokenVerdict;
import dev.weir.broker.access.oidc.TokenVerifier;
import dev.weir.broker.access.store.UserCredentials;
import dev.weir.broker.api.ApiHandler;
import dev.weir.broker.catalog.Catalog;
import dev.weir.nodesettings.OidcSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.common.security.scram.internals.ScramMechanism;
import org.jspecify.annotations.Nullable;

/** Checks who clients are. One thread checks passwords and signatures, so that a flood of guesses takes one core at most. */
public final class SaslAuthenticator implements AutoCloseable {
    private final Catalog catalog;
    private final Settings settings;

    /** Null without a provider, so that the token library stays unloaded. */
    private final @Nullable TokenVerifier tokens;

    /** A connection has one step waiting at a time, which bounds the queue. */
    private final ThreadPoolExecutor checking = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new LinkedBlockingQueue<>(),
            new DefaultThreadFactory("weir-login", true),
            new ThreadPoolExecutor.DiscardPolicy());

    public SaslAuthenticator(Catalog catalog, Settings settings) {
        this.catalog = catalog;
        this.settings = settings;
        tokens = settings.get(OidcSettings.OIDC_ISSUER).isEmpty()
                ? null
                // Many providers have an "admin" of their own, who must not become this cluster's by accident.
                : new TokenVerifier(
                        settings,
                        name -> catalog.access()
                                .users()
                                .getOrDefault(name, UserCredentials.NEW)
                                .superuser());
    }

    public List<ApiHandler<?>> handlers() {
        return List.of(
                new SaslHandshakeHandler(settings.get(SecuritySettings.ENABLE_SASL) ? mechanisms() : Map.of()),
                new SaslAuthenticateHandler(checking, settings.get(SecuritySettings.KAFKA_SASL_MAX_REAUTH_MS)));
    }

    private Map<String, Supplier<SaslMechanismServer>> mechanisms() {
        Map<String, Supplier<SaslMechanismServer>> mechanisms = new LinkedHashMap<>();
        for (ScramMechanism scram : ScramMechanism.values()) {
            mechanisms.put(scram.mechanismName(), () -> new ScramServer(catalog, scram));
        }
        mechanisms.put(PlainServer.MECHANISM, () -> new PlainServer(catalog));
        if (tokens != null) {
            SaslMechanismServer stateless = new OAuthBearerServer(tokens);
            mechanisms.put(OAuthBearerServer.MECHANISM, () -> stateless);
        }
        return mechanisms;
    }

    /** As {@link TokenVerifier#verify}. */
    public CompletableFuture<TokenVerdict> verifyToken(String token, long nowMillis) {
        return tokens == null
                ? CompletableFuture.completedFuture(new TokenVerdict.Refused(
                        "this node takes no tokens, since " + OidcSettings.OIDC_ISSUER + " is not set"))
                : tokens.verify(token, nowMillis);
    }

    /** Blocks. */
    public boolean isPasswordOf(String user, String password) {
        return PasswordHashes.matches(catalog.access().users(), user, password);
    }

    @Override
    public void close() {
        checking.shutdownNow();
        if (tokens != null) {
            tokens.close();
        }
    }
}
