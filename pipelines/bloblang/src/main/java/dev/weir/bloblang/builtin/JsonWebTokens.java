package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Values;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.time.Instant;
import java.util.Map;
import java.util.regex.Pattern;
import org.jose4j.jwa.AlgorithmConstraints;
import org.jose4j.jws.JsonWebSignature;
import org.jose4j.keys.HmacKey;
import org.jose4j.lang.IntegrityException;
import org.jose4j.lang.InvalidAlgorithmException;
import org.jose4j.lang.JoseException;
import org.jspecify.annotations.Nullable;

/** JSON Web Tokens. The caller names the algorithm; a token never chooses it. */
final class JsonWebTokens {

    private static final int MAX_HEADER_CHARS = 64 << 10;
    private static final Pattern NOT_BASE64URL = Pattern.compile("[^\\w.\r\n-]");

    private JsonWebTokens() {}

    static String sign(String algorithm, Key key, Map<String, @Nullable Object> claims) {
        JsonWebSignature token = signatureBy(algorithm);
        token.setAlgorithmHeaderValue(algorithm);
        token.setHeader("typ", "JWT");
        token.setPayloadBytes(JsonWriter.compact(claims));
        token.setKey(key);

        try {
            return token.getCompactSerialization();
        } catch (JoseException e) {
            throw new EvaluationFailure("the token cannot be signed: " + e.getMessage());
        }
    }

    static Object parse(String algorithm, byte[] key, String text) {
        Map<String, @Nullable Object> claims =
                Values.object(JsonReader.read(verifiedPayload(algorithm, key, text), true));
        long now = Instant.now().getEpochSecond();
        if ((claims.containsKey("exp") && secondsOf(claims, "exp") <= now)
                || (claims.containsKey("nbf") && secondsOf(claims, "nbf") > now)) {
            throw new EvaluationFailure("the token has expired, or is not yet valid");
        }
        return claims;
    }

    private static byte[] verifiedPayload(String algorithm, byte[] key, String text) {
        // The library splits and parses without limits of its own.
        if (text.split("\\.", 4).length != 3 || text.indexOf('.') > MAX_HEADER_CHARS) {
            throw new EvaluationFailure("a token has three parts, and a header of at most 64 KiB");
        }
        // The library would skip such characters, so many texts would pass for one token.
        if (NOT_BASE64URL.matcher(text).find()) {
            throw new EvaluationFailure("the token or the key is malformed");
        }
        JsonWebSignature token = signatureBy(algorithm);
        try {
            token.setCompactSerialization(text);
            token.setKey(
                    algorithm.startsWith("HS")
                            ? secretKey(key)
                            : PemKeys.publicKey(algorithm.startsWith("RS") ? "RSA" : "EC", new String(key, UTF_8)));
            return token.getPayloadBytes();
        } catch (IntegrityException | InvalidAlgorithmException e) {
            throw new EvaluationFailure("the token has no valid " + algorithm + " signature");
        } catch (JoseException | GeneralSecurityException | IllegalArgumentException | ClassCastException e) {
            throw new EvaluationFailure("the token or the key is malformed");
        }
    }

    private static JsonWebSignature signatureBy(String algorithm) {
        JsonWebSignature token = new JsonWebSignature();
        token.setAlgorithmConstraints(new AlgorithmConstraints(AlgorithmConstraints.ConstraintType.PERMIT, algorithm));
        // Benthos takes secrets and keys of any length.
        token.setDoKeyValidation(false);
        return token;
    }

    private static double secondsOf(Map<String, @Nullable Object> claims, String name) {
        if (claims.get(name) instanceof Number seconds) {
            return seconds.doubleValue();
        }
        throw new EvaluationFailure("the token's claim '" + name + "' is not a number");
    }

    static Key secretKey(byte[] secret) {
        if (secret.length == 0) {
            throw new EvaluationFailure("the secret is empty");
        }
        return new HmacKey(secret);
    }
}
