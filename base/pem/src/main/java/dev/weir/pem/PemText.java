package dev.weir.pem;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/**
 * Text that holds certificates, a key or both.
 *
 * @param source where it is from, such as a file's name. Each failure names it and says what is wrong.
 */
public record PemText(String source, String text) {
    private static final Pattern CERTIFICATE =
            Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----");
    private static final Pattern KEY = Pattern.compile("-----BEGIN ([A-Z ]*)PRIVATE KEY-----([^-]*)");

    public static PemText read(Path file) throws IOException {
        try {
            return new PemText(file.toString(), new String(Files.readAllBytes(file), UTF_8));
        } catch (NoSuchFileException e) {
            throw new IOException(file + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException(file + " may not be read", e);
        } catch (IOException e) {
            throw new IOException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    /** At least one. */
    public List<X509Certificate> certificates() throws IOException {
        List<X509Certificate> found = new ArrayList<>();
        try {
            // The factory is given each block alone, since a file may hold the key too.
            for (Matcher block = CERTIFICATE.matcher(text); block.find(); ) {
                found.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(block.group().getBytes(UTF_8))));
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(source + " has a damaged certificate: " + e.getMessage(), e);
        }
        if (found.isEmpty()) {
            throw new IOException(source + " holds no PEM certificate");
        }
        return found;
    }

    /**
     * The key of the chain's first certificate. It is checked against that, since a renewal replaces the two files at
     * different moments.
     *
     * @param password of a key in encrypted PKCS #8, or empty
     */
    public PrivateKey keyOf(PemText chain, String password) throws IOException {
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new IOException(source + " holds no PEM private key");
        }
        String form = block.group(1).strip();
        boolean decrypts = form.equals("ENCRYPTED") && !password.isEmpty();
        // The older forms say in a header that they are encrypted.
        if (!decrypts && (!form.matches("|RSA|EC") || block.group(2).strip().equals("Proc"))) {
            throw new IOException(
                    "%s is not an unencrypted key in PKCS #8, PKCS #1 or SEC 1. Convert it with: openssl pkey -in %1$s -out NEW.pem"
                            .formatted(source));
        }
        X509Certificate certificate = chain.certificates().get(0);
        String mismatch = source + " is not the key of the first certificate in " + chain.source;
        try {
            byte[] der = Base64.getMimeDecoder().decode(block.group(2));
            PrivateKey key = KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                    .generatePrivate(
                            decrypts
                                    ? decrypt(der, password)
                                    : new PKCS8EncodedKeySpec(
                                            form.isEmpty() ? der : Pkcs8.wrap(der, certificate.getPublicKey())));
            if (!signsFor(key, certificate)) {
                throw new IOException(mismatch);
            }
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(mismatch, e);
        }
    }

    /** A key that has no certificate, of an algorithm such as {@code RSA}. */
    public PrivateKey privateKey(String algorithm) throws IOException {
        String lack = source + " holds no unencrypted " + algorithm + " key in PEM";
        Matcher block = KEY.matcher(text);
        if (!block.find()) {
            throw new IOException(lack);
        }
        try {
            byte[] der = Base64.getMimeDecoder().decode(block.group(2));
            return KeyFactory.getInstance(algorithm)
                    .generatePrivate(new PKCS8EncodedKeySpec(block.group(1).isEmpty() ? der : Pkcs8.wrapRsa(der)));
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(lack, e);
        }
    }

    private PKCS8EncodedKeySpec decrypt(byte[] der, String password) throws IOException {
        try {
            var info = new EncryptedPrivateKeyInfo(der);
            // The name of PBES2 does not say which cipher it uses, and its parameters do.
            String algorithm =
                    info.getAlgName().equals("PBES2") ? info.getAlgParameters().toString() : info.getAlgName();
            Key secret = SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec(password.toCharArray()));
            Cipher cipher = Cipher.getInstance(algorithm);
            cipher.init(Cipher.DECRYPT_MODE, secret, info.getAlgParameters());
            return info.getKeySpec(cipher);
        } catch (GeneralSecurityException | IOException e) {
            throw new IOException(source + " cannot be decrypted with this password: " + e.getMessage(), e);
        }
    }

    private static boolean signsFor(PrivateKey key, X509Certificate certificate) throws GeneralSecurityException {
        Signature signature = Signature.getInstance(
                switch (key.getAlgorithm()) {
                    case "RSA" -> "SHA256withRSA";
                    case "EC" -> "SHA256withECDSA";
                    default -> key.getAlgorithm();
                });
        signature.initSign(key);
        signature.update(certificate.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(certificate.getPublicKey());
        signature.update(certificate.getEncoded());
        return signature.verify(signed);
    }

    @Override
    public String toString() {
        return source;
    }
}
