package dev.weir.connectors.nats;

import static java.util.Objects.requireNonNullElse;

import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.StreamConfiguration;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** Finds the consumer that a config means, or creates it. */
final class JetStreamConsumer {
    private static final int NOT_FOUND = 404;

    /** A consumer without a name outlives a short outage, and then the server removes it. */
    private static final Duration EPHEMERAL_LIFE = Duration.ofMinutes(1);

    private final Config config;
    private final Context context;

    /** As in Benthos, a queue is also the name of its consumer. */
    private final Optional<String> durable;

    private final String name;

    /** Known once it has been found. */
    private volatile Optional<String> stream;

    JetStreamConsumer(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.durable = config.get(NatsFields.DURABLE).or(() -> config.get(NatsFields.QUEUE));
        this.name = durable.orElseGet(() -> "weir-" + UUID.randomUUID());
        this.stream = config.get(NatsFields.STREAM);
    }

    boolean isShared() {
        return config.get(NatsFields.QUEUE).isPresent() || config.get(NatsFields.BIND);
    }

    /** A consumer without a name that has to be made again goes on after {@code lastSequence}, if there is one. */
    ConsumerInfo find(Connection connection, Optional<Long> lastSequence) throws IOException, JetStreamApiException {
        JetStreamManagement management = connection.jetStreamManagement();
        String streamName = streamName(management);
        stream = Optional.of(streamName);
        try {
            return checked(management.getConsumerInfo(streamName, name));
        } catch (JetStreamApiException e) {
            if (e.getErrorCode() != NOT_FOUND || (config.get(NatsFields.BIND) && durable.isPresent())) {
                throw new IOException("cannot use the consumer " + name + " of the stream " + streamName, e);
            }
        }
        if (config.get(NatsFields.CREATE_STREAM) && !management.getStreamNames().contains(streamName)) {
            management.addStream(StreamConfiguration.builder()
                    .name(streamName)
                    .subjects(config.get(NatsFields.FILTER).orElse("*"))
                    .build());
            context.logger().info("Created the stream {}", streamName);
        }
        try {
            return management.addOrUpdateConsumer(streamName, settings(lastSequence));
        } catch (JetStreamApiException e) {
            throw new IOException("cannot create a consumer of the stream " + streamName, e);
        }
    }

    /** Being asked has the server drop the pulls that nobody listens to. It would spend a returned message on each. */
    void forgetPulls(Connection connection) throws IOException, JetStreamApiException {
        if (stream.isPresent()) {
            var unused = connection.jetStreamManagement().getConsumerInfo(stream.get(), name);
        }
    }

    void removeUnlessDurable(Connection connection) throws IOException, JetStreamApiException {
        if (durable.isEmpty() && stream.isPresent()) {
            connection.jetStreamManagement().deleteConsumer(stream.get(), name);
        }
    }

    private String streamName(JetStreamManagement management) throws IOException, JetStreamApiException {
        if (stream.isPresent()) {
            return stream.get();
        }
        String subject = config.get(NatsFields.FILTER).orElseThrow();
        List<String> names = management.getStreamNames(subject);
        if (names.size() != 1) {
            throw new IOException(
                    names.isEmpty()
                            ? "no stream stores the subject " + subject
                            : "the streams " + names + " all match " + subject + "; set stream");
        }
        return names.get(0);
    }

    private ConsumerInfo checked(ConsumerInfo consumer) throws IOException {
        ConsumerConfiguration found = consumer.getConsumerConfiguration();
        List<String> filters = requireNonNullElse(found.getFilterSubjects(), List.of());
        Optional<String> subject = config.get(NatsFields.FILTER);
        if (found.getAckPolicy() == AckPolicy.All) {
            throw new IOException("the consumer " + name
                    + " has the ack policy 'all', which would acknowledge messages that are not yet written");
        } else if (subject.isPresent() && !filters.isEmpty() && !filters.contains(subject.get())) {
            throw new IOException("the consumer " + name + " reads " + filters + ", and not " + subject.get());
        }
        return consumer;
    }

    private ConsumerConfiguration settings(Optional<Long> lastSequence) {
        ConsumerConfiguration.Builder settings = ConsumerConfiguration.builder()
                .ackPolicy(AckPolicy.Explicit)
                .deliverPolicy(DeliverPolicy.get(config.get(NatsFields.DELIVER)));
        if (durable.isPresent()) {
            settings.durable(name);
        } else {
            settings.name(name).inactiveThreshold(EPHEMERAL_LIFE);
            lastSequence.ifPresent(last ->
                    settings.deliverPolicy(DeliverPolicy.ByStartSequence).startSequence(last + 1));
        }
        if (config.get(NatsFields.FILTER).isPresent()
                || config.get(NatsFields.DELIVER).equals("last_per_subject")) {
            settings.filterSubject(config.get(NatsFields.FILTER).orElse(">"));
        }
        if (!config.get(NatsFields.ACK_WAIT).isZero()) {
            settings.ackWait(config.get(NatsFields.ACK_WAIT));
        }
        // Nothing of a window is acknowledged before its end, so a limit would be the most that it can have.
        int most = context.hasWindows() && !config.isSet(NatsFields.MAX_ACK_PENDING)
                ? -1
                : config.get(NatsFields.MAX_ACK_PENDING);
        if (most != 0) {
            // The client takes -1 for "not set", which gets the server's default of 1,000.
            settings.maxAckPending(most < 0 ? Integer.MAX_VALUE : most);
        }
        return settings.build();
    }
}
