package dev.weir.cli.client;

import static java.util.Objects.requireNonNullElse;

import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.Terminal;
import dev.weir.schemas.client.HttpRegistryTransport;
import dev.weir.schemas.client.RegistryClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigDef;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.ssl.DefaultSslEngineFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How to reach a schema registry. It may be another party's, so it is never sent the login for the brokers. */
public final class RegistryOptions {
    private static final String DEFAULT_URL = "http://127.0.0.1:9644/registry";

    @Option(
            names = "--registry",
            order = 90,
            paramLabel = "URL",
            description = "The schema registry, with any USER:PASSWORD@ before its host (default: WEIR_REGISTRY, or "
                    + DEFAULT_URL + ").")
    @Nullable
    String url;

    @Option(
            names = "--registry-ca",
            order = 91,
            paramLabel = "FILE",
            description = "PEM certificates to trust for it, in place of the JDK's.")
    @Nullable
    Path trusted;

    public RegistryClient client(Terminal terminal) {
        String variable = terminal.environment().getOrDefault("WEIR_REGISTRY", "");
        try {
            return new RegistryClient(new HttpRegistryTransport(
                    requireNonNullElse(url, variable.isBlank() ? DEFAULT_URL : variable),
                    Optional.ofNullable(trusted).map(RegistryOptions::trusting),
                    Map.of()));
        } catch (IllegalArgumentException malformed) {
            throw CommandFailure.usage(String.valueOf(malformed.getMessage()));
        }
    }

    private static SSLContext trusting(Path certificates) {
        try (var factory = new DefaultSslEngineFactory()) {
            factory.configure(new ConfigDef()
                    .withClientSslSupport()
                    .parse(Map.of(
                            SslConfigs.SSL_TRUSTSTORE_TYPE_CONFIG,
                            "PEM",
                            SslConfigs.SSL_TRUSTSTORE_CERTIFICATES_CONFIG,
                            Files.readString(certificates))));
            return factory.sslContext();
        } catch (IOException e) {
            throw CommandFailure.unreadable(certificates, e);
        } catch (KafkaException e) {
            throw CommandFailure.usage(certificates + " holds no PEM certificate");
        }
    }
}
