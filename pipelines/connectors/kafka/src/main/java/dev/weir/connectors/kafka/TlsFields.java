package dev.weir.connectors.kafka;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Secret;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;

/** Turns Benthos's {@code tls} block into client properties. */
public final class TlsFields {
    private static final Field<Boolean> ENABLED = Field.withDefault("enabled", Type.bool(), "false", "Use TLS.");
    private static final Field<String> ROOT_CAS =
            Field.withDefault("root_cas", Type.string(), "", "The authorities to trust in place of the JDK's, as PEM.");
    private static final Field<String> ROOT_CAS_FILE = file("root_cas_file");
    private static final Field<String> CERT = Field.withDefault("cert", Type.string(), "", "The chain, as PEM.");
    private static final Field<String> CERT_FILE = file("cert_file");
    private static final Field<Secret> KEY = Field.withDefault("key", Type.secret(), "", "The key, as PKCS #8 PEM.");
    private static final Field<String> KEY_FILE = file("key_file");
    private static final Field<Secret> PASSWORD =
            Field.withDefault("password", Type.secret(), "", "The key's password.");
    private static final Field<List<Config>> CLIENT_CERTS = Field.withDefault(
            "client_certs",
            Type.listOf(Type.block(CERT, CERT_FILE, KEY, KEY_FILE, PASSWORD)).convert(list -> {
                FieldList.require(list.size() <= 1, "more than one is unsupported in Weir");
                return list;
            }),
            "[]",
            "The client's certificate.");

    public static final Type<Config> TYPE = Type.block(
            ENABLED,
            ROOT_CAS,
            ROOT_CAS_FILE,
            CLIENT_CERTS,
            Field.unsupported("skip_cert_verify", "Trust the server's certificate with root_cas_file."),
            Field.tuning("enable_renegotiation"));

    private TlsFields() {}

    /** Returns whether TLS is on. */
    static boolean addTo(Map<String, Object> properties, Config tls) throws IOException {
        if (!tls.get(ENABLED)) {
            return false;
        }
        addKeys(properties, tls);
        return true;
    }

    /** For an HTTPS client, whose URL says whether TLS is on. */
    public static SSLContext contextOf(Config tls) throws IOException {
        Map<String, Object> properties = new HashMap<>();
        addKeys(properties, tls);
        try (var factory = new DefaultSslEngineFactory()) {
            factory.configure(new ConfigDef().withClientSslSupport().parse(properties));
            return factory.sslContext();
        }
    }

    private static void addKeys(Map<String, Object> properties, Config tls) throws IOException {
        String authorities = pem(tls.get(ROOT_CAS), tls.get(ROOT_CAS_FILE));
        if (!authorities.isEmpty()) {
            properties.put("ssl.truststore.type", "PEM");
            properties.put("ssl.truststore.certificates", authorities);
        }
        for (Config client : tls.get(CLIENT_CERTS)) {
            String key = pem(client.get(KEY).reveal(), client.get(KEY_FILE));
            FieldList.require(
                    key.contains("BEGIN PRIVATE KEY") || key.contains("BEGIN ENCRYPTED PRIVATE KEY"),
                    "the client's key is not PKCS #8 PEM; convert it with openssl pkcs8 -topk8");
            properties.put("ssl.keystore.type", "PEM");
            properties.put("ssl.keystore.key", key);
            properties.put("ssl.keystore.certificate.chain", pem(client.get(CERT), client.get(CERT_FILE)));
            if (!client.get(PASSWORD).reveal().isEmpty()) {
                properties.put("ssl.key.password", client.get(PASSWORD).reveal());
            }
        }
    }

    private static Field<String> file(String name) {
        return Field.withDefault(name, Type.string(), "", "The same, from a file.");
    }

    private static String pem(String text, String file) throws IOException {
        try {
            // A variable's newlines arrive escaped, and stay so unless the value was in double quotes.
            return file.isEmpty() ? text.replace("\\n", "\n") : Files.readString(Path.of(file));
        } catch (IOException e) {
            throw new IOException("cannot read " + file + " (" + e.getClass().getSimpleName() + ")", e);
        }
    }
}
