package dev.weir.broker.tls;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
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
import org.jspecify.annotations.Nullable;

/** The text of some {@link PemFiles} at one moment. Each failure names the file and says what is wrong with it. */
record PemContents(
        PemFiles files,
        String certificateText,
        String keyText,
        @Nullable String trustedText) {
    private static final Pattern KEY = Pattern.compile("-----BEGIN ([A-Z ]*)PRIVATE KEY-----([^-]*)");

    static PemContents read(PemFiles files) throws IOException {
        return new PemContents(
                files,
                text(files.certificate()),
                text(files.key()),
                files.trusted() == null ? null : text(files.trusted()));
    }

    private static String text(Path file) throws IOException {
        try {
            return new String(Files.readAllBytes(file), UTF_8);
        } catch (NoSuchFileException e) {
            throw new IOException(file + " does not exist", e);
        } catch (AccessDeniedException e) {
            throw new IOException(file + " may not be read", e);
        } catch (IOException e) {
            throw new IOException(file + " cannot be read: " + e.getMessage(), e);
        }
    }

    List<X509Certificate> chain() throws IOException {
        return certificates(files.certificate(), certificateText);
    }

    @Nullable
    List<X509Certificate> trusted() throws IOException {
        return trustedText == null ? null : certificates(requireNonNull(files.trusted()), trustedText);
    }

    private static List<X509Certificate> certificates(Path file, String text) throws IOException {
        List<X509Certificate> found = new ArrayList<>();
        try {
            // The factory is given each block alone, since a file may hold the key too.
            Matcher block = Pattern.compile("-----BEGIN CERTIFICATE-----[^-]*-----END CERTIFICATE-----")
                    .matcher(text);
            while (block.find()) {
                found.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(
                                new ByteArrayInputStream(block.group().getBytes(UTF_8))));
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(file + " has a damaged certificate: " + e.getMessage(), e);
        }
        if (found.isEmpty()) {
            throw new IOException(file + " holds no PEM certificate");
        }
        return found;
    }

    /** Checked against the certificate, since a renewal replaces the two files at different moments. */
    PrivateKey key() throws IOException {
        Matcher block = KEY.matcher(keyText);
        if (!block.find()) {
            throw new IOException(files.key() + " holds no PEM private key");
        }
        String form = block.group(1).strip();
        // The older forms say in a header that they are encrypted.
        if (!form.matches("|RSA|EC") || block.group(2).strip().equals("Proc")) {
            throw new IOException(
                    "%s is not an unencrypted key in PKCS #8, PKCS #1 or SEC 1. Convert it with: openssl pkey -in %1$s -out NEW.pem"
                            .formatted(files.key()));
        }
        X509Certificate certificate = chain().get(0);
        String mismatch = files.key() + " is not the key of the first certificate in " + files.certificate();
        try {
            byte[] der = Base64.getMimeDecoder().decode(block.group(2));
            PrivateKey key = KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(
                            form.isEmpty() ? der : Pkcs8.wrap(der, certificate.getPublicKey())));
            if (!signsFor(key, certificate)) {
                throw new IOException(mismatch);
            }
            return key;
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            throw new IOException(mismatch, e);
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
        return files.toString();
    }
}
