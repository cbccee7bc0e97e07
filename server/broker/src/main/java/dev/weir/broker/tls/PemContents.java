package dev.weir.broker.tls;

import dev.weir.pem.PemText;
import java.io.IOException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The text of some {@link PemFiles} at one moment. Each failure names the file and says what is wrong with it. */
record PemContents(
        PemFiles files,
        PemText certificateText,
        PemText keyText,
        @Nullable PemText trustedText) {
    static PemContents read(PemFiles files) throws IOException {
        return new PemContents(
                files,
                PemText.read(files.certificate()),
                PemText.read(files.key()),
                files.trusted() == null ? null : PemText.read(files.trusted()));
    }

    List<X509Certificate> chain() throws IOException {
        return certificateText.certificates();
    }

    @Nullable
    List<X509Certificate> trusted() throws IOException {
        return trustedText == null ? null : trustedText.certificates();
    }

    PrivateKey key() throws IOException {
        return keyText.keyOf(certificateText, "");
    }
}
