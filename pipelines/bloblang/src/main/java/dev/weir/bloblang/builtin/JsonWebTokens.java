package dev.weir.bloblang.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.JsonReader;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Values;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.spec.X509EncodedKeySpec;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** JSON Web Tokens. The caller names the algorithm; a token never chooses it. */
final class JsonWebTokens {
    private static final String RSA_ALGORITHM = "300d06092a864886f70d0101010500";

    private JsonWebTokens() {}

    static String sign(String algorithm, byte[] secret, Map<String, @Nullable Object> claims) {
        String signed = encode(JsonWriter.compact(Map.of("alg", algorithm, "typ", "JWT"))) + "."
                + encode(JsonWriter.compact(claims));
        return signed + "." + encode(mac(algorithm, secret, signed.getBytes(UTF_8)));
    }

    static Object parse(String algorithm, byte[] key, String token) {
        String[] parts = token.split("\\.", 4);
        if (parts.length != 3) {
            throw new EvaluationFailure("a token has three parts");
        }
        try {
            byte[] signed = (parts[0] + "." + parts[1]).getBytes(UTF_8);
            if (!algorithm.equals(decode(parts[0]).get("alg"))
                    || !verifies(algorithm, key, signed, Base64.getUrlDecoder().decode(parts[2]))) {
                throw new EvaluationFailure("the token has no valid " + algorithm + " signature");
            }
            Map<String, @Nullable Object> claims = decode(parts[1]);
            long now = Instant.now().getEpochSecond();
            if ((claims.containsKey("exp") && secondsOf(claims, "exp") <= now)
                    || (claims.containsKey("nbf") && secondsOf(claims, "nbf") > now)) {
                throw new EvaluationFailure("the token has expired, or is not yet valid");
            }
            return claims;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new EvaluationFailure("the token or the key is malformed: " + e.getMessage());
        }
    }

    private static double secondsOf(Map<String, @Nullable Object> claims, String name) {
        if (claims.get(name) instanceof Number seconds) {
            return seconds.doubleValue();
        }
        throw new EvaluationFailure("the token's claim '" + name + "' is not a number");
    }

    private static boolean verifies(String algorithm, byte[] key, byte[] signed, byte[] signature)
            throws GeneralSecurityException {
        if (algorithm.startsWith("HS")) {
            return MessageDigest.isEqual(mac(algorithm, key, signed), signature);
        }
        boolean rsa = algorithm.startsWith("RS");
        Signature verifier =
                Signature.getInstance("SHA" + algorithm.substring(2) + (rsa ? "withRSA" : "withECDSAinP1363Format"));
        verifier.initVerify(publicKey(rsa ? "RSA" : "EC", new String(key, UTF_8)));
        verifier.update(signed);
        return verifier.verify(signature);
    }

    /** From PEM: a public key, one in the older form that only RSA has, or a certificate. */
    private static PublicKey publicKey(String family, String pem) throws GeneralSecurityException {
        byte[] der = Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", ""));
        if (pem.contains("BEGIN CERTIFICATE")) {
            return CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(der))
                    .getPublicKey();
        } else if (pem.contains("BEGIN RSA PUBLIC KEY")) {
            HexFormat hex = HexFormat.of();
            der = hex.parseHex(derOf("30", RSA_ALGORITHM + derOf("03", "00" + hex.formatHex(der))));
        }
        return KeyFactory.getInstance(family).generatePublic(new X509EncodedKeySpec(der));
    }

    /** A tag, a length and content, all in hexadecimal. Any RSA key is long enough to need the long form of length. */
    private static String derOf(String tag, String content) {
        int length = content.length() / 2;
        return tag + (length < 256 ? "81%02x".formatted(length) : "82%04x".formatted(length)) + content;
    }

    private static byte[] mac(String algorithm, byte[] secret, byte[] signed) {
        if (secret.length == 0) {
            throw new EvaluationFailure("the secret is empty");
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
