package dev.weir.connectors.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.connectors.oauth.OAuth2Fields;
import dev.weir.oauth.BearerLogin;
import dev.weir.oauth.TokenEndpoint;
import dev.weir.oauth.TokenSource;
import dev.weir.pipeline.api.Cache;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Resource;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The part of Benthos's {@code sasl} field that says where OAUTHBEARER's tokens come from. */
final class OAuthFields {
    private static final Type<Map<String, String>> EXTENSIONS = Type.mapOf(Type.string())
            .convert(extensions -> {
                BearerLogin.checkExtensions(extensions);
                return extensions;
            });
    private static final String EXTENSIONS_DOC = "SASL extensions to send with each token.";

    private final Field<Secret> token;
    private final Field<Optional<Resource<Cache>>> tokenCache;
    private final Field<Optional<String>> tokenKey;
    private final Field<Config> oauth2;
    private final Field<Optional<Map<String, String>>> extensions;
    private final Field<Optional<Map<String, String>>> extensionsInOauth2;

    OAuthFields(KafkaDialect dialect, FieldList fields) {
        boolean sarama = dialect.choose(true, false);
        token = fields.add(
                dialect.choose("access_token", "token"), Type.secret(), "", "A fixed token for `OAUTHBEARER`.");
        tokenCache = fields.optional(
                sarama, "token_cache", Type.cache(), "In its place, a cache that is read at each login.");
        tokenKey = fields.optional(sarama, "token_key", Type.string(), "The token's key in that cache.");
        extensions = fields.optional(!sarama, "extensions", EXTENSIONS, EXTENSIONS_DOC);
        FieldList grant = new FieldList();
        OAuth2Fields.ALL.forEach(grant::add);
        extensionsInOauth2 = grant.optional(sarama, "extensions", EXTENSIONS, EXTENSIONS_DOC);
        oauth2 = fields.add(
                "oauth2",
                grant.block(),
                "{}",
                "Get tokens for `OAUTHBEARER` by the client credentials grant, and renew them.");
    }

    boolean namesASource(Config sasl) {
        return OAuth2Fields.isEnabled(sasl.get(oauth2))
                || FieldList.find(sasl, tokenCache).isPresent()
                || !sasl.get(token).reveal().isEmpty();
    }

    /** Checks the fields now, for lint. Among several sources the choice is Benthos's. */
    Function<Context, BearerLogin> login(Config sasl) {
        FieldList.require(namesASource(sasl), "OAUTHBEARER needs " + token.name() + ", or oauth2 with enabled: true");
        Config grant = sasl.get(oauth2);
        Map<String, String> sent = FieldList.find(sasl, extensions)
                .or(() -> FieldList.find(grant, extensionsInOauth2))
                .orElse(Map.of());
        if (OAuth2Fields.isEnabled(grant)) {
            TokenEndpoint endpoint = OAuth2Fields.endpointOf(grant);
            return context -> new BearerLogin(endpoint.tokens(), sent);
        }
        Optional<Resource<Cache>> cache = FieldList.find(sasl, tokenCache);
        if (cache.isPresent()) {
            String key = FieldList.find(sasl, tokenKey)
                    .orElseThrow(() -> new IllegalArgumentException("token_cache needs token_key"));
            return context -> new BearerLogin(tokensIn(context.resource(cache.get()), key), sent);
        }
        return context -> new BearerLogin(TokenSource.of(sasl.get(token).reveal()), sent);
    }

    private static TokenSource tokensIn(Cache cache, String key) {
        return () -> new String(
                cache.get(key).orElseThrow(() -> new IOException("token_cache has no key '" + key + "'")), UTF_8);
    }
}
