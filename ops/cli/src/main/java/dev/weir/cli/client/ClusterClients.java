package dev.weir.cli.client;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.terminal.CommandFailure;
import java.security.cert.CertPathBuilderException;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import javax.security.sasl.SaslException;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.IllegalSaslStateException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidTopicException;
import org.apache.kafka.common.errors.SaslAuthenticationException;
import org.apache.kafka.common.errors.SslAuthenticationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/** Opens clients to one cluster, and puts their failures into words. */
public final class ClusterClients implements AutoCloseable {
    private final String brokers;
    private final Map<String, Object> connection;
    private final Duration timeout;
    private @Nullable Admin admin;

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

    public Admin admin() {
        if (admin == null) {
            admin = Admin.create(clientConfig());
        }
        return admin;
    }

    /** Waits for an admin call, which the client itself bounds by the timeout, and throws its real failure. */
    public static <T> T await(KafkaFuture<T> call) {
        try {
            return call.get();
        } catch (ExecutionException e) {
            Throwable cause = requireNonNull(e.getCause());
            throw cause instanceof KafkaException failure ? failure : new KafkaException(cause);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    public TopicDescription describe(String topic) {
        try {
            return requireNonNull(await(admin().describeTopics(List.of(topic)).allTopicNames())
                    .get(topic));
        } catch (UnknownTopicOrPartitionException e) {
            throw noSuchTopic(topic);
        } catch (InvalidTopicException e) {
            throw illegalTopic(topic);
        }
    }

    public static CommandFailure noSuchTopic(String topic) {
        return CommandFailure.of("Topic '" + topic + "' does not exist");
    }

    public static CommandFailure illegalTopic(String topic) {
        return CommandFailure.of(
                "'" + topic + "' is not a legal topic name; use up to 249 letters, digits, '.', '_' and '-'");
    }

    /** The offset that each partition gives for the spec, or -1 where it has none. */
    public Map<TopicPartition, Long> offsets(
            Collection<TopicPartition> partitions, OffsetSpec spec, IsolationLevel isolation) {
        Map<TopicPartition, OffsetSpec> request = new HashMap<>();
        partitions.forEach(partition -> request.put(partition, spec));
        Map<TopicPartition, Long> offsets = new HashMap<>();
        await(admin().listOffsets(request, new ListOffsetsOptions(isolation)).all())
                .forEach((partition, found) -> offsets.put(partition, found.offset()));
        return offsets;
    }

    /** What went wrong, in one line. */
    public String explain(Throwable failure) {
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
    public void close() {
        if (admin != null) {
            admin.close(Duration.ZERO);
        }
    }
}
