package dev.weir.bloblang.builtin;

import dev.weir.bloblang.value.EvaluationFailure;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keys in PEM. The JDK reads one form of each, so the older forms are wrapped in that. */
final class PemKeys {
    private static final String RSA_ALGORITHM = "300d06092a864886f70d0101010500";
    private static final String EC_KEY = "06072a8648ce3d0201";
    private static final Map<String, String> CURVES =
            Map.of("ES256", "06082a8648ce3d030107", "ES384", "06052b81040022", "ES512", "06052b81040023");
    private static final Pattern PRIVATE_BLOCK =
            Pattern.compile("-----BEGIN (RSA |EC |)PRIVATE KEY-----([^-]*)-----END");

    private PemKeys() {}

    /** From PEM: a public key, one in the older form that only RSA has, or a certificate. */
    static PublicKey publicKey(String family, String pem) throws GeneralSecurityException {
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

    /** In PKCS #8, or in the form of its own that RSA or EC has. */
    static PrivateKey privateKey(String algorithm, String pem) {
        Matcher block = PRIVATE_BLOCK.matcher(pem);
        String curve = CURVES.get(algorithm);
        try {
            if (block.find()) {
                HexFormat hex = HexFormat.of();
                String der = hex.formatHex(Base64.getMimeDecoder().decode(block.group(2)));
                String kind = curve == null ? RSA_ALGORITHM : derOf("30", EC_KEY + curve);
                String wrapped = block.group(1).isEmpty() ? der : derOf("30", "020100" + kind + derOf("04", der));
                if (curve == null || der.contains(curve)) {
                    return KeyFactory.getInstance(curve == null ? "RSA" : "EC")
                            .generatePrivate(new PKCS8EncodedKeySpec(hex.parseHex(wrapped)));
                }
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw notAKey(algorithm);
        }
        throw notAKey(algorithm);
    }

    private static EvaluationFailure notAKey(String algorithm) {
        return new EvaluationFailure("the secret is no private key for " + algorithm + " in PEM, or it is encrypted");
    }

    /** A tag, a length and content, all in hexadecimal. */
    private static String derOf(String tag, String content) {
        int length = content.length() / 2;
        return tag + (length < 128 ? "%02x" : length < 256 ? "81%02x" : "82%04x").formatted(length) + content;
    }
}
