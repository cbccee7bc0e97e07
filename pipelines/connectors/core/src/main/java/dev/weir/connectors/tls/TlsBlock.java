package dev.weir.connectors.tls;

import dev.weir.pem.PemText;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509ExtendedTrustManager;

/** Benthos's {@code tls} block. Its files are read when a context is made, and not by lint. */
public final class TlsBlock {
    private static final Field<Boolean> ENABLED = Field.withDefault("enabled", Type.bool(), "false", "Use TLS.");
    private static final Field<Boolean> SKIP_CERT_VERIFY = Field.withDefault(
            "skip_cert_verify", Type.bool(), "false", "Accept any server. Whoever is on the way can then read along.");
    private static final Field<String> ROOT_CAS =
            Field.withDefault("root_cas", Type.string(), "", "The authorities to trust in place of the JDK's, as PEM.");
    private static final Field<String> ROOT_CAS_FILE = file("root_cas_file");
    private static final Field<String> CERT = Field.withDefault("cert", Type.string(), "", "The chain, as PEM.");
    private static final Field<String> CERT_FILE = file("cert_file");
    private static final Field<Secret> KEY = Field.withDefault("key", Type.secret(), "", "The key, as PEM.");
    private static final Field<String> KEY_FILE = file("key_file");
    private static final Field<Secret> PASSWORD =
            Field.withDefault("password", Type.secret(), "", "The password of a key in encrypted PKCS #8.");
    private static final Field<List<Config>> CLIENT_CERTS = Field.withDefault(
            "client_certs",
            Type.listOf(Type.block(CERT, CERT_FILE, KEY, KEY_FILE, PASSWORD)),
            "[]",
            "The client's certificates.");

    public static final Type<TlsBlock> TYPE = Type.block(
                    ENABLED,
                    SKIP_CERT_VERIFY,
                    ROOT_CAS,
                    ROOT_CAS_FILE,
                    CLIENT_CERTS,
                    Field.tuning("enable_renegotiation"))
            .convert(TlsBlock::new);

    public static final Field<TlsBlock> FIELD = Field.withDefault("tls", TYPE, "{}", "Encryption.");

    record Identity(PemText chain, PemText key, String password) {}

    private final Config config;

    private TlsBlock(Config config) {
        this.config = config;
    }

    public boolean isEnabled() {
        return config.get(ENABLED);
    }

    public boolean verifiesServer() {
        return !config.get(SKIP_CERT_VERIFY);
    }

    /**
     * For a client, whatever {@code enabled} says. If it {@link #verifiesServer}, it checks the host's name too, which
     * many client libraries leave out.
     */
    public SSLContext context() throws IOException {
        List<Identity> identities = new ArrayList<>();
        for (Config client : config.get(CLIENT_CERTS)) {
            identities.add(new Identity(
                    pem(CERT, client.get(CERT), client.get(CERT_FILE)),
                    pem(KEY, client.get(KEY).reveal(), client.get(KEY_FILE)),
                    client.get(PASSWORD).reveal()));
        }
        try {
            return contextOf(identities, new ServerCheck(verifiesServer() ? authorities() : null));
        } catch (GeneralSecurityException e) {
            throw new IOException("tls cannot be set up: " + e.getMessage(), e);
        }
    }

    public Optional<SSLContext> contextIfEnabled() throws IOException {
        return isEnabled() ? Optional.of(context()) : Optional.empty();
    }

    /** For a listener that asks its clients for no certificate. */
    public static SSLContext serverContext(Path chain, Path key) throws IOException {
        try {
            return contextOf(List.of(new Identity(PemText.read(chain), PemText.read(key), "")), new ServerCheck(null));
        } catch (GeneralSecurityException e) {
            throw new IOException("tls cannot be set up: " + e.getMessage(), e);
        }
    }

    static SSLContext contextOf(List<Identity> identities, TrustManager trust)
            throws IOException, GeneralSecurityException {
        KeyStore store = emptyStore();
        for (Identity own : identities) {
            store.setKeyEntry(
                    "key" + store.size(),
                    own.key().keyOf(own.chain(), own.password()),
                    new char[0],
                    own.chain().certificates().toArray(X509Certificate[]::new));
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, new char[0]);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), new TrustManager[] {trust}, null);
        return context;
    }

    private X509ExtendedTrustManager authorities() throws IOException, GeneralSecurityException {
        boolean hasOwn =
                !config.get(ROOT_CAS).isEmpty() || !config.get(ROOT_CAS_FILE).isEmpty();
        return trusting(
                hasOwn
                        ? Optional.of(pem(ROOT_CAS, config.get(ROOT_CAS), config.get(ROOT_CAS_FILE)))
                        : Optional.empty());
    }

    /** Without authorities, it trusts those of the JDK. */
    static X509ExtendedTrustManager trusting(Optional<PemText> authorities)
            throws IOException, GeneralSecurityException {
        KeyStore store = null;
        if (authorities.isPresent()) {
            store = emptyStore();
            for (X509Certificate authority : authorities.get().certificates()) {
                store.setCertificateEntry("authority" + store.size(), authority);
            }
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return (X509ExtendedTrustManager) trust.getTrustManagers()[0];
    }

    private static KeyStore emptyStore() throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        return store;
    }

    private static Field<String> file(String name) {
        return Field.withDefault(name, Type.string(), "", "The same, from a file.");
    }

    private static PemText pem(Field<?> field, String text, String file) throws IOException {
        // A variable's newlines arrive escaped, and stay so unless the value was in double quotes.
        return file.isEmpty() ? new PemText(field.name(), text.replace("\\n", "\n")) : PemText.read(Path.of(file));
    }
}
