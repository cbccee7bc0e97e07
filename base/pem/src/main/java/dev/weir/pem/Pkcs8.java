package dev.weir.pem;

import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.PublicKey;
import java.util.HexFormat;
import java.util.stream.Stream;

/** The JDK reads private keys only as PKCS #8, whereas Helm and cert-manager write OpenSSL's older forms. */
final class Pkcs8 {
    static final int SEQUENCE = 0x30;
    private static final int OCTET_STRING = 0x04;
    private static final byte[] VERSION_0 = {0x02, 0x01, 0x00};
    private static final String RSA_ALGORITHM = "300d06092a864886f70d0101010500";

    private Pkcs8() {}

    /** Wraps an RSA key in PKCS #1, or an EC key in SEC 1. The public key supplies the algorithm and the curve. */
    static byte[] wrap(byte[] privateKey, PublicKey publicKey) {
        ByteBuffer info = ByteBuffer.wrap(publicKey.getEncoded());
        readHeader(info);
        byte[] algorithm = new byte[readHeader(info)];
        info.get(algorithm);
        return element(SEQUENCE, VERSION_0, element(SEQUENCE, algorithm), element(OCTET_STRING, privateKey));
    }

    /** Wraps an RSA key in PKCS #1. */
    static byte[] wrapRsa(byte[] privateKey) {
        return element(SEQUENCE, VERSION_0, HexFormat.of().parseHex(RSA_ALGORITHM), element(OCTET_STRING, privateKey));
    }

    /** Passes a DER element's tag, and returns its length. */
    private static int readHeader(ByteBuffer der) {
        der.get();
        int first = der.get();
        if (first >= 0) {
            return first;
        }
        byte[] length = new byte[first & 0x7f];
        der.get(length);
        return new BigInteger(1, length).intValueExact();
    }

    static byte[] element(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        var out = new ByteArrayOutputStream();
        out.write(tag);
        int lengthBytes = Integer.BYTES - Integer.numberOfLeadingZeros(length) / Byte.SIZE;
        if (length > Byte.MAX_VALUE) {
            out.write(0x80 | lengthBytes);
        }
        for (int i = Math.max(0, lengthBytes - 1); i >= 0; i--) {
            out.write(length >> (i * Byte.SIZE));
        }
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }
}
