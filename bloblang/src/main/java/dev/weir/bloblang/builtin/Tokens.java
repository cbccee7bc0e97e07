package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Values;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** JSON Web Tokens. The caller names the algorithm; a token never chooses it. */
final class Tokens {
    private Tokens() {}

    static String sign(String algorithm, byte[] secret, Map<String, @Nullable Object> claims) {
        String signed = encode(JsonWriter.compact(Map.of("alg", algorithm, "typ", "JWT"))) + "."
                + encode(JsonWriter.compact(claims));
        return signed + "." + encode(mac(algorithm, secret, signed.getBytes(UTF_8)));
    }

    static Object parse(String algorithm, byte[] key, String token) {
        String[] parts = token.split("\\.", -1);
        if (parts.length != 3) {
            throw new Failure("a token has three parts");
        }
        try {
            byte[] signed = (parts[0] + "." + parts[1]).getBytes(UTF_8);
            if (!algorithm.equals(decode(parts[0]).get("alg"))
                    || !verifies(algorithm, key, signed, Base64.getUrlDecoder().decode(parts[2]))) {
                throw new Failure("the token has no valid " + algorithm + " signature");
            }
            Map<String, @Nullable Object> claims = decode(parts[1]);
            long now = Instant.now().getEpochSecond();
            if ((claims.get("exp") instanceof Number end && end.doubleValue() <= now)
                    || (claims.get("nbf") instanceof Number start && start.doubleValue() > now)) {
                throw new Failure("the token has expired, or is not yet valid");
            }
            return claims;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new Failure("the token or the key is malformed: " + e.getMessage());
        }
    }

    private static boolean verifies(String algorithm, byte[] key, byte[] signed, byte[] signature)
            throws GeneralSecurityException {
        if (algorithm.startsWith("HS")) {
            return MessageDigest.isEqual(mac(algorithm, key, signed), signature);
        }
        boolean rsa = algorithm.startsWith("RS");
        byte[] der = Base64.getMimeDecoder().decode(new String(key, UTF_8).replaceAll("-----[A-Z ]+-----", ""));
        Signature verifier =
                Signature.getInstance("SHA" + algorithm.substring(2) + (rsa ? "withRSA" : "withECDSAinP1363Format"));
        verifier.initVerify(KeyFactory.getInstance(rsa ? "RSA" : "EC").generatePublic(new X509EncodedKeySpec(der)));
        verifier.update(signed);
        return verifier.verify(signature);
    }

    private static byte[] mac(String algorithm, byte[] secret, byte[] signed) {
        if (secret.length == 0) {
            throw new Failure("the secret is empty");
        }
        return EncodingMethods.mac(new SecretKeySpec(secret, "HmacSHA" + algorithm.substring(2)), signed);
    }

    private static String encode(byte[] bytes) {
        return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
    }

    private static Map<String, @Nullable Object> decode(String part) {
        return Values.object(JsonReader.read(Base64.getUrlDecoder().decode(part), false));
    }
}
