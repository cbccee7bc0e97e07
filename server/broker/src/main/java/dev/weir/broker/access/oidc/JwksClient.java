package dev.weir.broker.access.oidc;

import dev.weir.nodesettings.OidcSettings;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jose4j.http.Get;
import org.jose4j.json.JsonUtil;
import org.jose4j.jwk.JsonWebKey;
import org.jose4j.jwk.JsonWebKeySet;
import org.jose4j.lang.JoseException;

/** Fetches a provider's public keys. */
final class JwksClient {
    private static final int TIMEOUT_MILLIS = 3000;
    private static final int MAX_DOCUMENT_CHARS = 512 * 1024;

    private final Settings settings;
    private final String issuer;
    private final Get http = new Get();

    /** Throws {@link IllegalStateException} if the authorities cannot be read. */
    JwksClient(Settings settings) {
        this.settings = settings;
        issuer = settings.get(OidcSettings.OIDC_ISSUER).orElseThrow();
        http.setConnectTimeout(TIMEOUT_MILLIS);
        http.setReadTimeout(TIMEOUT_MILLIS);
        http.setRetries(0);
        http.setResponseBodySizeLimit(MAX_DOCUMENT_CHARS);
        settings.get(OidcSettings.OIDC_CA_FILE).ifPresent(file -> http.setTrustedCertificates(certificatesIn(file)));
    }

    private static List<X509Certificate> certificatesIn(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            List<X509Certificate> found = CertificateFactory.getInstance("X.509").generateCertificates(in).stream()
                    .map(X509Certificate.class::cast)
                    .toList();
            if (found.isEmpty()) {
                throw new CertificateException("it holds no certificate");
            }
            return found;
        } catch (IOException | CertificateException failure) {
            throw new IllegalStateException(
                    "cannot use " + OidcSettings.OIDC_CA_FILE + " " + file + ": " + failure, failure);
        }
    }

    /** Blocks. */
    List<JsonWebKey> fetch() throws IOException {
        Optional<String> given = settings.get(OidcSettings.OIDC_JWKS_URL);
        String url = given.isPresent() ? given.get() : discover();
        try {
            return new JsonWebKeySet(get(url)).getJsonWebKeys();
        } catch (JoseException | ClassCastException malformed) {
            throw new IOException(url + " is not a JSON Web Key Set", malformed);
        }
    }

    private String discover() throws IOException {
        String url = issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration";
        Map<String, Object> document;
        try {
            document = JsonUtil.parseJson(get(url));
        } catch (JoseException malformed) {
            throw new IOException(url + " is not a JSON object", malformed);
        }
        if (!issuer.equals(document.get("issuer"))) {
            throw new IOException("%s names the issuer '%s', but %s is '%s'"
                    .formatted(url, document.get("issuer"), OidcSettings.OIDC_ISSUER, issuer));
        }
        if (!(document.get("jwks_uri") instanceof String keys)) {
            throw new IOException(url + " has no jwks_uri; set " + OidcSettings.OIDC_JWKS_URL);
        }
        Optional<String> objection = OidcSettings.objectionTo(keys, settings);
        if (objection.isPresent()) {
            throw new IOException("its jwks_uri " + keys + " " + objection.get());
        }
        return keys;
    }

    private String get(String url) throws IOException {
        try {
            return http.get(url).getBody();
        } catch (IOException failure) {
            throw new IOException(url + " gave " + failure, failure);
        }
    }
}
