package dev.weir.broker.tls;

import dev.weir.nodesettings.SecuritySettings;
import dev.weir.settings.Settings;
import io.netty.handler.ssl.ClientAuth;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * One party's TLS identity, and whom it trusts.
 *
 * @param certificate its own, followed by any intermediates
 * @param key unencrypted, in PKCS #8, PKCS #1 or SEC 1
 * @param trusted what the other party's certificate must be signed by; null for the JDK's authorities
 */
public record PemFiles(Path certificate, Path key, @Nullable Path trusted) {
    /** Those of the client listeners, for settings that name a certificate. */
    public static PemFiles of(Settings settings) {
        return new PemFiles(
                Path.of(settings.get(SecuritySettings.TLS_CERT_FILE).orElseThrow()),
                Path.of(settings.get(SecuritySettings.TLS_KEY_FILE).orElseThrow()),
                settings.get(SecuritySettings.TLS_CLIENT_CA_FILE).map(Path::of).orElse(null));
    }

    /** In the one form that Kafka's clients read. Blocks. */
    public String keyAsPkcs8() throws IOException {
        byte[] der = PemContents.read(this).key().getEncoded();
        return "-----BEGIN PRIVATE KEY-----\n" + Base64.getMimeEncoder().encodeToString(der)
                + "\n-----END PRIVATE KEY-----\n";
    }

    public static ClientAuth clientAuthOf(Settings settings) {
        if (settings.get(SecuritySettings.TLS_CLIENT_CA_FILE).isEmpty()) {
            return ClientAuth.NONE;
        }
        return settings.get(SecuritySettings.TLS_CLIENT_AUTH) == SecuritySettings.ClientCertificates.REQUIRED
                ? ClientAuth.REQUIRE
                : ClientAuth.OPTIONAL;
    }
}
