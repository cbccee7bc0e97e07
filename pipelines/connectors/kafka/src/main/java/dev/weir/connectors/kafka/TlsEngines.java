package dev.weir.connectors.kafka;

import static java.util.Objects.requireNonNull;

import java.security.KeyStore;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import org.apache.kafka.common.config.SslConfigs;
import org.apache.kafka.common.security.auth.SslEngineFactory;
import org.jspecify.annotations.Nullable;

/** Gives Kafka's client the connections of a {@code tls} block. It is public because the client makes it by its name. */
public final class TlsEngines implements SslEngineFactory {
    /** Kafka hands on the properties that it does not know. */
    private static final String PROPERTY = "weir.tls.context";

    private @Nullable SSLContext context;

    static Map<String, Object> properties(SSLContext context) {
        return Map.of(SslConfigs.SSL_ENGINE_FACTORY_CLASS_CONFIG, TlsEngines.class, PROPERTY, context);
    }

    @Override
    public void configure(Map<String, ?> properties) {
        context = (SSLContext) properties.get(PROPERTY);
    }

    @Override
    public SSLEngine createClientSslEngine(String host, int port, String identification) {
        SSLEngine engine = requireNonNull(context).createSSLEngine(host, port);
        engine.setUseClientMode(true);
        return engine;
    }

    @Override
    public SSLEngine createServerSslEngine(String host, int port) {
        throw new UnsupportedOperationException("a pipeline is no broker");
    }

    @Override
    public boolean shouldBeRebuilt(Map<String, Object> properties) {
        return false;
    }

    @Override
    public Set<String> reconfigurableConfigs() {
        return Set.of();
    }

    @Override
    public @Nullable KeyStore keystore() {
        return null;
    }

    @Override
    public @Nullable KeyStore truststore() {
        return null;
    }

    @Override
    public void close() {}
}
