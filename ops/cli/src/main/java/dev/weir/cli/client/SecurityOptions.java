package dev.weir.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.oauth.BearerLogin;
import dev.weir.oauth.TokenSource;
import dev.weir.settings.Jaas;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.security.plain.PlainLoginModule;
import org.apache.kafka.common.security.scram.ScramLoginModule;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How to reach a secured cluster. Flags override the file. */
final class SecurityOptions {
    private static final List<String> MECHANISMS = List.of("SCRAM-SHA-256", "SCRAM-SHA-512", "PLAIN");

    /** The rest of an application's file, such as its group or transactional id, must not act here. */
    private static final Pattern ABOUT_CONNECTING =
            Pattern.compile("(security|sasl|ssl|bootstrap)\\..*|config\\.providers.*|client\\.(id|dns\\.lookup)");

    @Option(names = "--user", order = 110, paramLabel = "NAME", description = "Log in by SASL (default: WEIR_USER).")
    @Nullable
    String user;

    @Option(
            names = "--password",
            order = 111,
            paramLabel = "PASSWORD",
            description = "Its password. WEIR_PASSWORD keeps it out of the process list.")
    @Nullable
    String password;

    @Option(
            names = "--sasl-mechanism",
            order = 112,
            paramLabel = "NAME",
            description = "SCRAM-SHA-256 (default), SCRAM-SHA-512 or PLAIN.")
    @Nullable
    String mechanism;

    @Option(names = "--tls", order = 113, description = "Connect by TLS. The next three imply it.")
    boolean tls;

    @Option(
            names = "--tls-ca",
            order = 114,
            paramLabel = "FILE",
            description = "PEM certificates to trust, in place of the JDK's.")
    @Nullable
    Path trusted;

    @Option(names = "--tls-cert", order = 115, paramLabel = "FILE", description = "A PEM client certificate.")
    @Nullable
    Path certificate;

    @Option(names = "--tls-key", order = 116, paramLabel = "FILE", description = "Its PKCS #8 key.")
    @Nullable
    Path key;

    @Option(
            names = "--client-config",
            order = 117,
            paramLabel = "FILE",
            description = "A Kafka client's properties file, for its brokers, TLS and SASL.")
    @Nullable
    Path file;

    @Mixin
    TokenOptions tokens = new TokenOptions();

    Map<String, Object> clientConfig(Map<String, String> environment) {
        Map<String, String> config = file == null ? new HashMap<>() : read(file);
        String protocol = config.getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "")
                .toUpperCase(Locale.ROOT);
        boolean encrypts = addTls(config) || protocol.endsWith("SSL");
        // A file that holds a login is a more particular choice than the environment.
        Map<String, String> variables =
                config.containsKey(SaslConfigs.SASL_JAAS_CONFIG) && user == null && tokens.url == null
                        ? Map.of()
                        : environment;
        String name = requireNonNullElse(user, variables.getOrDefault("WEIR_USER", ""));
        String secret = requireNonNullElse(password, variables.getOrDefault("WEIR_PASSWORD", ""));
        Optional<TokenSource> bearer = tokens.source(name, secret)
                .or(() -> Optional.ofNullable(variables.get("WEIR_TOKEN"))
                        .filter(token -> !token.isEmpty() && name.isEmpty())
                        .map(TokenSource::of));
        boolean logsIn = bearer.isPresent() || addLogin(config, name, secret) || protocol.startsWith("SASL");
        if (encrypts || logsIn) {
            config.put(
                    CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                    (logsIn ? "SASL_" : "") + (encrypts ? "SSL" : "PLAINTEXT"));
        }
        Map<String, Object> all = new HashMap<>(config);
        bearer.ifPresent(source -> addTokens(all, source));
        return all;
    }

    private void addTokens(Map<String, Object> config, TokenSource source) {
        if (mechanism != null && !mechanism.equalsIgnoreCase(BearerLogin.MECHANISM)) {
            throw CommandFailure.usage("A token logs in by OAUTHBEARER; leave out --sasl-mechanism");
        }
        if (tokens.url == null && (user != null || password != null)) {
            throw CommandFailure.usage("A token names its own user; leave out --user and --password");
        }
        config.keySet().removeIf(name -> name.startsWith("sasl."));
        config.putAll(new BearerLogin(source, Map.of()).properties());
    }

    private static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try (InputStream in = Files.newInputStream(file)) {
            properties.load(in);
        } catch (IOException e) {
            throw CommandFailure.unreadable(file, e);
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(file + " is not a properties file: " + e.getMessage());
        }
        Map<String, String> config = new HashMap<>();
        properties.stringPropertyNames().stream()
                .filter(ABOUT_CONNECTING.asMatchPredicate())
                .forEach(name -> config.put(name, properties.getProperty(name).strip()));
        if (config.isEmpty()) {
            throw CommandFailure.usage(file + " has no bootstrap.servers, and no security.*, sasl.* or ssl.* property");
        }
        try {
            SecurityProtocol.forName(config.getOrDefault(CommonClientConfigs.SECURITY_PROTOCOL_CONFIG, "SSL"));
        } catch (IllegalArgumentException e) {
            throw CommandFailure.usage(file + ": security.protocol must be one of " + SecurityProtocol.names());
        }
        // Kafka's own login asks only the URLs in this property. Whoever names the file has allowed those in it.
        String endpoint = config.get(SaslConfigs.SASL_OAUTHBEARER_TOKEN_ENDPOINT_URL);
        if (endpoint != null) {
            System.getProperties().putIfAbsent("org.apache.kafka.sasl.oauthbearer.allowed.urls", endpoint);
        }
        return config;
    }

    private boolean addTls(Map<String, String> config) {
        if ((certificate == null) != (key == null)) {
            throw CommandFailure.usage("--tls-cert and --tls-key go together");
        }
        if (trusted != null) {
            config.keySet().removeIf(name -> name.startsWith("ssl.truststore."));
            config.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
            config.put(SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG, textOf(trusted));
        }
        if (certificate != null && key != null) {
            config.keySet().removeIf(name -> name.startsWith("ssl.key") && !name.startsWith("ssl.keymanager"));
            config.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            config.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, textOf(certificate));
            config.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, textOf(key));
        }
        return tls || trusted != null || certificate != null;
    }

    private static String textOf(Path pem) {
        try {
            return new String(Files.readAllBytes(pem), UTF_8);
        } catch (IOException e) {
            throw CommandFailure.unreadable(pem, e);
        }
    }

    private boolean addLogin(Map<String, String> config, String name, String secret) {
        if (BearerLogin.MECHANISM.equalsIgnoreCase(mechanism)) {
            throw CommandFailure.usage("OAUTHBEARER needs --token, --token-file or --token-url");
        }
        if (name.isEmpty()) {
            if (password != null || mechanism != null) {
                throw CommandFailure.usage("--password and --sasl-mechanism need --user");
            }
            return false;
        }
        if (secret.isEmpty()) {
            throw CommandFailure.usage("The user '" + name + "' needs a password, in --password or WEIR_PASSWORD");
        }
        String chosen = requireNonNullElse(
                        mechanism, config.getOrDefault(SaslConfigs.SASL_MECHANISM, MECHANISMS.get(0)))
                .toUpperCase(Locale.ROOT);
        if (!MECHANISMS.contains(chosen)) {
            throw CommandFailure.usage("--sasl-mechanism must be one of " + String.join(", ", MECHANISMS));
        }
        Class<?> module = chosen.equals("PLAIN") ? PlainLoginModule.class : ScramLoginModule.class;
        config.put(SaslConfigs.SASL_MECHANISM, chosen);
        config.put(SaslConfigs.SASL_JAAS_CONFIG, Jaas.login(module, name, secret));
        return true;
    }
}
