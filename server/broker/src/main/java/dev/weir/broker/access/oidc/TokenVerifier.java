package dev.weir.broker.access.oidc;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.weir.nodesettings.OidcSettings;
import dev.weir.settings.Settings;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jose4j.jwa.AlgorithmConstraints;
import org.jose4j.jwt.JwtClaims;
import org.jose4j.jwt.MalformedClaimException;
import org.jose4j.jwt.NumericDate;
import org.jose4j.jwt.consumer.ErrorCodes;
import org.jose4j.jwt.consumer.InvalidJwtException;
import org.jose4j.jwt.consumer.JwtConsumerBuilder;
import org.jose4j.keys.resolvers.JwksVerificationKeyResolver;
import org.jose4j.lang.UnresolvableKeyException;
import org.jspecify.annotations.Nullable;

/** Checks a JSON Web Token's signature and claims, and finds its user. Safe to use from any thread. */
public final class TokenVerifier implements AutoCloseable {
    /** Only those with a public key: whoever can read the provider's keys must not be able to sign. */
    private static final AlgorithmConstraints ALGORITHMS = new AlgorithmConstraints(
            AlgorithmConstraints.ConstraintType.PERMIT,
            "RS256",
            "RS384",
            "RS512",
            "PS256",
            "PS384",
            "PS512",
            "ES256",
            "ES384",
            "ES512",
            "EdDSA");

    private static final TokenVerdict UNKNOWN_KEY =
            new TokenVerdict.Refused("no key of the provider has signed the token");
    private static final TokenVerdict MALFORMED =
            new TokenVerdict.Refused("the token is not a JSON Web Token that is signed with an RSA, EC or EdDSA key");
    private static final TokenVerdict UNDECIDED = new TokenVerdict.Undecided();
    private static final int MAX_WAITING_TOKENS = 1024;
    private static final long MAX_WAIT_MILLIS = 8000;

    private final Settings settings;
    private final Predicate<String> isReservedName;
    private final ProviderKeys keys;
    private final Semaphore waitingRoom = new Semaphore(MAX_WAITING_TOKENS);

    /** Begins to fetch the keys. Throws {@link IllegalStateException} for settings that cannot be used. */
    public TokenVerifier(Settings settings, Predicate<String> isReservedName) {
        this.settings = settings;
        this.isReservedName = isReservedName;
        keys = new ProviderKeys(new JwksClient(settings));
        keys.refreshEvery(settings.get(OidcSettings.OIDC_KEYS_REFRESH_MS));
    }

    /** Checks the signature on the caller's thread, but never waits there for the provider. */
    public CompletableFuture<TokenVerdict> verify(String token, long nowMillis) {
        TokenVerdict verdict = check(token, nowMillis);
        if (!verdict.equals(UNKNOWN_KEY)) {
            return completedFuture(verdict);
        }
        if (!waitingRoom.tryAcquire()) {
            return completedFuture(UNDECIDED);
        }
        // The provider may have begun to sign with a new key.
        return keys.refresh()
                .thenApply(fetched -> {
                    waitingRoom.release();
                    return fetched ? check(token, nowMillis) : UNDECIDED;
                })
                // A copy, since a timeout on the stage itself would keep it from giving its place back.
                .copy()
                .completeOnTimeout(UNDECIDED, MAX_WAIT_MILLIS, TimeUnit.MILLISECONDS);
    }

    private TokenVerdict check(String token, long nowMillis) {
        int skewSeconds = settings.get(OidcSettings.OIDC_CLOCK_SKEW_SECONDS);
        var resolver = new JwksVerificationKeyResolver(keys.current());
        // Without this, a token that names no key is tried with the first alone.
        resolver.setDisambiguateWithVerifySignature(true);
        try {
            JwtClaims claims = new JwtConsumerBuilder()
                    .setJwsAlgorithmConstraints(ALGORITHMS)
                    .setVerificationKeyResolver(resolver)
                    .setSkipVerificationKeyResolutionOnNone()
                    .setExpectedIssuer(settings.get(OidcSettings.OIDC_ISSUER).orElseThrow())
                    .setExpectedAudience(
                            settings.get(OidcSettings.OIDC_AUDIENCE).toArray(String[]::new))
                    .setRequireExpirationTime()
                    .setEvaluationTime(NumericDate.fromMilliseconds(nowMillis))
                    .setAllowedClockSkewInSeconds(skewSeconds)
                    .build()
                    .processToClaims(token);
            NumericDate expiry = claims.getExpirationTime();
            expiry.addSeconds(skewSeconds);
            return verdictOn(claims, expiry.getValueInMillis());
        } catch (InvalidJwtException invalid) {
            return refusalFor(invalid);
        } catch (MalformedClaimException | RuntimeException | StackOverflowError malformed) {
            return MALFORMED;
        }
    }

    private TokenVerdict verdictOn(JwtClaims claims, long expiresAtMillis) {
        String claim = settings.get(OidcSettings.OIDC_USER_CLAIM);
        if (!(claims.getClaimValue(claim) instanceof String user)
                || user.isBlank()
                || user.chars().anyMatch(Character::isISOControl)) {
            return new TokenVerdict.Refused(
                    "the token has no name in the claim '" + claim + "' (" + OidcSettings.OIDC_USER_CLAIM + ")");
        }
        return isReservedName.test(user)
                ? new TokenVerdict.Refused("'" + user + "' is a bootstrap user, who logs in only by password")
                : new TokenVerdict.Accepted(user, expiresAtMillis);
    }

    /** The library's own message quotes the token. It looks at claims only once the signature has been found right. */
    private static TokenVerdict refusalFor(InvalidJwtException invalid) {
        if (invalid.getCause() instanceof UnresolvableKeyException
                || invalid.hasErrorCode(ErrorCodes.SIGNATURE_INVALID)) {
            return UNKNOWN_KEY;
        }
        return invalid.getErrorDetails().stream()
                .flatMap(error -> Stream.ofNullable(reasonFor(error.getErrorCode())))
                .findFirst()
                .<TokenVerdict>map(TokenVerdict.Refused::new)
                .orElse(MALFORMED);
    }

    private static @Nullable String reasonFor(int errorCode) {
        return switch (errorCode) {
            case ErrorCodes.EXPIRED -> "the token has expired";
            case ErrorCodes.EXPIRATION_MISSING -> "the token has no expiry";
            case ErrorCodes.NOT_YET_VALID -> "the token is not valid yet";
            case ErrorCodes.ISSUER_MISSING, ErrorCodes.ISSUER_INVALID ->
                "the token's issuer is not " + OidcSettings.OIDC_ISSUER;
            case ErrorCodes.AUDIENCE_MISSING, ErrorCodes.AUDIENCE_INVALID ->
                "the token's audience is not in " + OidcSettings.OIDC_AUDIENCE;
            default -> null;
        };
    }

    @Override
    public void close() {
        keys.close();
    }
}
