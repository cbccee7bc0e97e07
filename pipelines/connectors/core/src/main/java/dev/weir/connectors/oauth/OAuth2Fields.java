package dev.weir.connectors.oauth;

import dev.weir.oauth.TokenEndpoint;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.util.List;
import java.util.Map;

/** Benthos's {@code oauth2} block: tokens by the client credentials grant. */
public final class OAuth2Fields {
    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<String> CLIENT_KEY =
            Field.withDefault("client_key", Type.string(), "", "The client's id.");
    private static final Field<Secret> CLIENT_SECRET =
            Field.withDefault("client_secret", Type.secret(), "", "Its secret.");
    private static final Field<String> TOKEN_URL =
            Field.withDefault("token_url", Type.string(), "", "The provider's token endpoint.");
    private static final Field<List<String>> SCOPES =
            Field.withDefault("scopes", Type.listOf(Type.string()), "[]", "The scopes to ask for.");
    private static final Field<Map<String, List<String>>> ENDPOINT_PARAMS = Field.withDefault(
            "endpoint_params", Type.mapOf(Type.listOf(Type.string())), "{}", "More parameters, such as `audience`.");

    public static final List<Field<?>> ALL =
            List.of(ENABLED, CLIENT_KEY, CLIENT_SECRET, TOKEN_URL, SCOPES, ENDPOINT_PARAMS);

    private OAuth2Fields() {}

    public static boolean isEnabled(Config block) {
        return block.get(ENABLED);
    }

    /** Connects to nothing. Throws {@link IllegalArgumentException} if the block is incomplete. */
    public static TokenEndpoint endpointOf(Config block) {
        if (block.get(CLIENT_KEY).isEmpty()) {
            throw new IllegalArgumentException("oauth2 needs client_key");
        }
        try {
            return new TokenEndpoint(
                    block.get(TOKEN_URL),
                    block.get(CLIENT_KEY),
                    block.get(CLIENT_SECRET).reveal(),
                    block.get(SCOPES),
                    block.get(ENDPOINT_PARAMS));
        } catch (IllegalArgumentException badUrl) {
            throw new IllegalArgumentException("oauth2.token_url " + badUrl.getMessage(), badUrl);
        }
    }
}
