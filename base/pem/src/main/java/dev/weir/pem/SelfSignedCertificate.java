package dev.weir.pem;

import static dev.weir.pem.Pkcs8.SEQUENCE;
import static dev.weir.pem.Pkcs8.element;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.util.Base64;
import java.util.HexFormat;
import javax.security.auth.x500.X500Principal;

/** Makes a certificate that names no host, for clients that check none. The JDK has no API for that. */
public final class SelfSignedCertificate {
    private static final int BIT_STRING = 0x03;
    private static final int UTC_TIME = 0x17;
    private static final int GENERALIZED_TIME = 0x18;
    private static final String SERIAL_NUMBER_1 = "020101";
    private static final String ECDSA_WITH_SHA256 = "300a06082a8648ce3d040302";

    private SelfSignedCertificate() {}

    /** The text holds the certificate, which never expires, and its new key. */
    public static PemText create() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
        generator.initialize(256);
        KeyPair keys = generator.generateKeyPair();
        byte[] algorithm = HexFormat.of().parseHex(ECDSA_WITH_SHA256);
        byte[] name = new X500Principal("CN=weir").getEncoded();
        byte[] validity = element(
                SEQUENCE,
                element(UTC_TIME, "000101000000Z".getBytes(US_ASCII)),
                element(GENERALIZED_TIME, "99991231235959Z".getBytes(US_ASCII)));
        byte[] content = element(
                SEQUENCE,
                HexFormat.of().parseHex(SERIAL_NUMBER_1),
                algorithm,
                name,
                validity,
                name,
                keys.getPublic().getEncoded());
        Signature signature = Signature.getInstance("SHA256withECDSA");
        signature.initSign(keys.getPrivate());
        signature.update(content);
        byte[] certificate = element(SEQUENCE, content, algorithm, element(BIT_STRING, new byte[1], signature.sign()));
        return new PemText(
                "the self-signed certificate",
                block("CERTIFICATE", certificate)
                        + block("PRIVATE KEY", keys.getPrivate().getEncoded()));
    }

    private static String block(String kind, byte[] der) {
        return "-----BEGIN %s-----\n%s\n-----END %1$s-----\n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(der));
    }
}
