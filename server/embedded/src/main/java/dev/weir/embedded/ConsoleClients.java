package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.tls.PemFiles;
import dev.weir.console.http.ClientCredentials;
import dev.weir.http.HttpRefusal;
import dev.weir.nodesettings.ConsoleSettings;
import dev.weir.nodesettings.SecuritySettings;
import dev.weir.oauth.BearerLogin;
import dev.weir.oauth.TokenSource;
import dev.weir.settings.Jaas;
import dev.weir.settings.Setting;
import dev.weir.settings.Settings;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.SaslConfigs;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.scram.ScramLoginModule;

/** The settings with which a node's console is a Kafka client of its own cluster. */
record ConsoleClients(Settings settings, Broker broker) {
    private static final int REQUEST_MILLIS = 5000;
    private static final int CALL_MILLIS = 10_000;

    Map<String, Object> configFor(Optional<ClientCredentials.Login> login) {
        String listener = settings.get(ConsoleSettings.CONSOLE_LISTENER);
        boolean tls = SecuritySettings.usesTls(settings, listener);
        Map<String, Object> config = new HashMap<>(Map.of(
                CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG,
                broker.advertised(listener).toString(),
                CommonClientConfigs.SECURITY_PROTOCOL_CONFIG,
                (login.isPresent() ? "SASL_" : "") + (tls ? "SSL" : "PLAINTEXT"),
                CommonClientConfigs.CLIENT_ID_CONFIG,
                "weir-console",
                CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
                REQUEST_MILLIS,
                CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
                CALL_MILLIS,
                CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG,
                false,
                CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
                ""));
        if (login.orElse(null) instanceof ClientCredentials.Password caller) {
            config.put(SaslConfigs.SASL_MECHANISM, broker.access().scramMechanismOf(caller.user()));
            config.put(
                    SaslConfigs.SASL_JAAS_CONFIG, Jaas.login(ScramLoginModule.class, caller.user(), caller.password()));
        } else if (login.orElse(null) instanceof ClientCredentials.Token token) {
            config.putAll(new BearerLogin(TokenSource.of(token.value()), Map.of()).properties());
        }
        if (tls) {
            addTls(config);
        }
        return config;
    }

    /** The files' contents and not their names, so that a renewal makes a new client. */
    private void addTls(Map<String, Object> config) {
        String ownChain = read(SecuritySettings.TLS_CERT_FILE);
        String clientAuthorities = read(SecuritySettings.TLS_CLIENT_CA_FILE);
        String named = read(ConsoleSettings.CONSOLE_TLS_CA_FILE);
        config.put(SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG, "PEM");
        config.put(
                SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG,
                named.isEmpty() ? ownChain + "\n" + clientAuthorities : named);
        if (!clientAuthorities.isEmpty()
                && settings.get(SecuritySettings.TLS_CLIENT_AUTH) == SecuritySettings.ClientCertificates.REQUIRED) {
            config.put(SslConfigs.SSL_KEYSTORE_TYPE_CONFIG, "PEM");
            config.put(SslConfigs.SSL_KEYSTORE_CERTIFICATE_CHAIN_CONFIG, ownChain);
            config.put(SslConfigs.SSL_KEYSTORE_KEY_CONFIG, ownKey());
        }
    }

    private String ownKey() {
        try {
            return PemFiles.of(settings).keyAsPkcs8();
        } catch (IOException e) {
            throw new HttpRefusal(
                    503, "The console cannot use " + SecuritySettings.TLS_KEY_FILE + ": " + e.getMessage());
        }
    }

    private String read(Setting<Optional<String>> setting) {
        Optional<String> file = settings.get(setting);
        try {
            return file.isEmpty() ? "" : Files.readString(Path.of(file.get()), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new HttpRefusal(503, "The console cannot read " + setting + ": " + e);
        }
    }
}
