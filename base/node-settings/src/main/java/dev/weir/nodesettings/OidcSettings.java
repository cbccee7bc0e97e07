package dev.weir.nodesettings;

import static dev.weir.settings.ValueType.bool;
import static dev.weir.settings.ValueType.integer;
import static dev.weir.settings.ValueType.list;
import static dev.weir.settings.ValueType.string;

import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;

/** The node's settings for logging in by a token from an OpenID Connect provider. */
public final class OidcSettings {
    public static final Setting<Optional<String>> OIDC_ISSUER = Setting.optional(
            "oidc_issuer",
            string(),
            "The URL of an OpenID Connect provider, exactly as in its tokens' `iss`. It lets clients [log in by token](../operating/security.md#tokens).");
    public static final Setting<List<String>> OIDC_AUDIENCE = Setting.of(
            "oidc_audience",
            list(string()),
            List.of(),
            "A token's `aud` must hold one of these. `oidc_issuer` needs it.");
    public static final Setting<String> OIDC_USER_CLAIM =
            Setting.of("oidc_user_claim", string(), "sub", "The claim of a token that names its user.");
    public static final Setting<Optional<String>> OIDC_JWKS_URL = Setting.optional(
            "oidc_jwks_url", string(), "Where the provider's keys are. If unset, its discovery document says where.");
    public static final Setting<Optional<String>> OIDC_CA_FILE = Setting.optional(
            "oidc_ca_file",
            string(),
            "PEM certificates that the provider's must be signed by, in place of the JDK's authorities.");
    public static final Setting<Boolean> OIDC_ALLOW_PLAINTEXT = Setting.of(
            "oidc_allow_plaintext",
            bool(),
            false,
            "Fetch keys by `http://` from other machines. Whoever can change that traffic can then log in as anyone.");
    public static final Setting<Integer> OIDC_KEYS_REFRESH_MS = Setting.of(
            "oidc_keys_refresh_ms",
            integer(1000),
            300_000,
            "How often the keys are fetched again, and so how long a withdrawn key is still trusted.");
    public static final Setting<Integer> OIDC_CLOCK_SKEW_SECONDS = Setting.of(
            "oidc_clock_skew_seconds",
            integer(0, 3600),
            30,
            "A token is accepted this long before it becomes valid and after it expires, because clocks differ.");

    static final List<Setting<?>> ALL = List.of(
            OIDC_ISSUER,
            OIDC_AUDIENCE,
            OIDC_USER_CLAIM,
            OIDC_JWKS_URL,
            OIDC_CA_FILE,
            OIDC_ALLOW_PLAINTEXT,
            OIDC_KEYS_REFRESH_MS,
            OIDC_CLOCK_SKEW_SECONDS);

    /** By its text, since a name may resolve to another machine later. */
    private static final String LOOPBACK = "(?i)localhost|127(\\.\\d+){3}|\\[::1]";

    private OidcSettings() {}

    /** Why keys must not be fetched from there, as the rest of a sentence about the URL. */
    public static Optional<String> objectionTo(String url, Settings settings) {
        URI parsed;
        try {
            parsed = new URI(url);
        } catch (URISyntaxException malformed) {
            return Optional.of("is not a URL");
        }
        boolean plaintext = "http".equalsIgnoreCase(parsed.getScheme());
        if (parsed.getAuthority() == null || !(plaintext || "https".equalsIgnoreCase(parsed.getScheme()))) {
            return Optional.of("is not an https:// URL");
        }
        return plaintext && !String.valueOf(parsed.getHost()).matches(LOOPBACK) && !settings.get(OIDC_ALLOW_PLAINTEXT)
                ? Optional.of("has no TLS, so the keys could be forged on the way. Use https://, or set "
                        + OIDC_ALLOW_PLAINTEXT + "=true")
                : Optional.empty();
    }

    static void check(Settings settings) {
        if (settings.get(OIDC_ISSUER).isEmpty()) {
            for (Setting<?> setting : ALL) {
                SecuritySettings.require(
                        settings.text(setting).equals(setting.defaultText()),
                        settings,
                        setting,
                        "needs " + OIDC_ISSUER);
            }
            return;
        }
        SecuritySettings.require(
                settings.get(SecuritySettings.ENABLE_SASL),
                settings,
                OIDC_ISSUER,
                "needs " + SecuritySettings.ENABLE_SASL);
        SecuritySettings.require(
                !settings.get(OIDC_AUDIENCE).isEmpty(),
                settings,
                OIDC_ISSUER,
                "needs " + OIDC_AUDIENCE + ", or a token for any other service would log in here");
        SecuritySettings.require(
                !settings.get(OIDC_AUDIENCE).contains(""), settings, OIDC_AUDIENCE, "has an empty entry");
        SecuritySettings.require(!settings.get(OIDC_USER_CLAIM).isEmpty(), settings, OIDC_USER_CLAIM, "is empty");
        Setting<Optional<String>> fetched = settings.get(OIDC_JWKS_URL).isPresent() ? OIDC_JWKS_URL : OIDC_ISSUER;
        Optional<String> objection = objectionTo(settings.get(fetched).orElseThrow(), settings);
        SecuritySettings.require(objection.isEmpty(), settings, fetched, objection.orElse(""));
    }
}
