package dev.weir.cli.client;

import dev.weir.admin.AdminRefusal;
import dev.weir.admin.ClusterSession;
import dev.weir.admin.TopicAdmin;
import dev.weir.cli.terminal.CommandFailure;
import java.io.IOException;
import java.security.cert.CertPathBuilderException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;

/** Opens clients to one cluster, and puts their failures into words. */
public final class ClusterClients implements AutoCloseable {
    private final String brokers;
    private final Map<String, Object> connection;
    private final Duration timeout;
    private @Nullable ClusterSession session;

    ClusterClients(String brokers, Map<String, Object> connection, Duration timeout) {
        this.brokers = brokers;
        this.connection = connection;
        this.timeout = timeout;
    }

    public Duration timeout() {
        return timeout;
    }

    /** A fresh, mutable map of the settings that every client needs. */
    public Map<String, Object> clientConfig() {
        int timeoutMillis = (int) timeout.toMillis();
        Map<String, Object> config = new HashMap<>(Map.of(
                CommonClientConfigs.CLIENT_ID_CONFIG,
                "weir",
                CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG,
                timeoutMillis,
                CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG,
                timeoutMillis,
                // The system sizes the sockets' buffers.
                CommonClientConfigs.SEND_BUFFER_CONFIG,
                -1,
                CommonClientConfigs.RECEIVE_BUFFER_CONFIG,
                -1,
                CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG,
                false,
                CommonClientConfigs.METRIC_REPORTER_CLASSES_CONFIG,
                ""));
        config.putAll(connection);
        config.put(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, brokers);
        return config;
    }

    /** Its settings leave out the brokers that hang, so they suit the command's own producer or consumer too. */
    public synchronized ClusterSession session() {
        if (session == null) {
            session = new ClusterSession(ClusterSession.withoutHungBrokers(clientConfig()));
        }
        return session;
    }

    public TopicAdmin topics() {
        return new TopicAdmin(session());
    }

    /** What went wrong, in one line. */
    public String explain(Throwable failure) {
        if (failure instanceof TimeoutException && failure.getCause() instanceof IOException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof TimeoutException) {
            return "No answer from %s within %d s. Check that a broker runs there, and whether it needs --user or --tls, or change --brokers or --timeout"
                    .formatted(brokers, timeout.toSeconds());
        }
        if (failure instanceof SslAuthenticationException && failure.getCause() != null) {
            String reason = hasCause(failure, CertPathBuilderException.class)
                    ? "no trusted authority has signed its certificate. Name one with --tls-ca"
                    : failure.getCause().getMessage();
            return "TLS with " + brokers + " failed: " + reason;
        }
        if (failure instanceof IllegalSaslStateException) {
            return brokers + " takes no login; leave out --user and any token";
        }
        // The client's own part of the login has failed, and Kafka's message about that speaks of Kerberos.
        if (failure instanceof SaslAuthenticationException && failure.getCause() instanceof SaslException own) {
            return "Cannot log in: " + own.getMessage();
        }
        if (failure instanceof ApiException || failure.getCause() == null) {
            return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
        }
        return explain(failure.getCause());
    }

    public static boolean hasCause(Throwable failure, Class<? extends Throwable> type) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause).anyMatch(type::isInstance);
    }

    void explainingFailures(Runnable work) {
        try {
            work.run();
        } catch (AdminRefusal e) {
            throw e.kind() == AdminRefusal.Kind.MALFORMED
                    ? CommandFailure.usage(e.getMessage())
                    : CommandFailure.of(e.getMessage());
        } catch (KafkaException e) {
            boolean misconfigured = e instanceof ConfigException || e.getCause() instanceof ConfigException;
            if (!connection.isEmpty()
                    && !explain(e).contains("bootstrap")
                    && (misconfigured || String.valueOf(e.getMessage()).startsWith("Failed to c"))) {
                throw CommandFailure.usage("Cannot use the options for TLS or SASL: " + explain(e));
            }
            if (misconfigured) {
                throw CommandFailure.usage("Cannot use --brokers '" + brokers + "': "
                        + explain(e).replace("bootstrap.servers", "the list"));
            }
            throw CommandFailure.of(explain(e));
        }
    }

    @Override
    public synchronized void close() {
        if (session != null) {
            session.close();
        }
    }
}
