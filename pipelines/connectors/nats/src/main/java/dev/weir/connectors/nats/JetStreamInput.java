package dev.weir.connectors.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.messaging.AckSender;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import io.nats.client.JetStreamApiException;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.impl.NatsJetStreamMetaData;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Reads a consumer, and keeps telling the server which messages it still works on, so that none is delivered again meanwhile. */
final class JetStreamInput implements Input {
    private static final int METADATA_BYTES = 1024;
    private static final long CHECK_MILLIS = 200;
    private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

    /** For the server's timer, which finds an expired message a moment late. */
    private static final Duration EXPIRY_MARGIN = Duration.ofMillis(500);

    private static final byte[] ACK = "+ACK".getBytes(UTF_8);
    private static final byte[] NAK = "-NAK".getBytes(UTF_8);
    private static final byte[] IN_PROGRESS = "+WPI".getBytes(UTF_8);

    /** The time tells a message from that of a stream which was made again. */
    private record Position(long sequence, Instant stored) {}

    private record Delivery(Position position, Message message, long weight) {}

    private final Config config;
    private final Context context;
    private final JetStreamConsumer consumer;
    private final AckSender<Position> acks;
    private final AtomicReference<@Nullable NatsSession> session = new AtomicReference<>();
    private final BlockingQueue<Delivery> waiting = new LinkedBlockingQueue<>();
    private final AtomicLong waitingBytes = new AtomicLong();
    private final Thread reminder = new Thread(this::keepReminding, "weir-jetstream-progress");

    /** The subject that acknowledges each message that is waiting or in the pipeline. */
    private final Map<Position, String> held = new ConcurrentHashMap<>();

    private volatile Optional<JetStreamFeed> feed = Optional.empty();
    private volatile Optional<Long> lastSequence = Optional.empty();
    private volatile Duration ackWait = Duration.ofSeconds(30);

    private JetStreamInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.consumer = new JetStreamConsumer(config, context);
        this.acks = AckSender.start(context, Duration.ZERO, this::acknowledge);
    }

    static Input of(Config config, Context context) {
        return new JetStreamInput(config, context);
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, JetStreamApiException {
        NatsSession lost = session.getAndSet(null);
        if (lost != null) {
            lost.close();
        }
        NatsSession opened = NatsSession.open(config, context);
        session.set(opened);
        ConsumerInfo info = consumer.find(opened.connection, lastSequence);
        if (lastSequence.isEmpty() && config.get(NatsFields.DELIVER).equals("new")) {
            lastSequence = Optional.of(info.getDelivered().getStreamSequence());
        }
        ackWait = requireNonNullElse(info.getConsumerConfiguration().getAckWait(), ackWait);
        if (reminder.getState() == Thread.State.NEW) {
            reminder.setDaemon(true);
            reminder.start();
        }
        intake.connected();
        read(intake, opened, info);
    }

    /** Hands back what is not written, so that the next reader gets it at once and before anything newer. */
    @Override
    public void close() {
        reminder.interrupt();
        acks.close();
        NatsSession last = session.getAndSet(null);
        if (last == null) {
            return;
        }
        try (last) {
            if (feed.isPresent()) {
                feed.get().stop();
            }
            last.flush(ANSWER_TIME);
            consumer.forgetPulls(last.connection);
            held.entrySet().stream()
                    .sorted(Comparator.comparingLong(entry -> entry.getKey().sequence()))
                    .forEach(entry -> last.connection.publish(entry.getValue(), NAK));
            last.flush(ANSWER_TIME);
            consumer.removeUnlessDurable(last.connection);
        } catch (IOException | JetStreamApiException | IllegalStateException e) {
            context.logger().debug("Left the consumer as it is: {}", context.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void read(Intake intake, NatsSession opened, ConsumerInfo info)
            throws IOException, InterruptedException, JetStreamApiException {
        // Among a shared consumer's unacknowledged messages are those of the other readers.
        long abandoned = consumer.isShared() ? 0 : info.getNumAckPending() - (held.size() - waiting.size());
        JetStreamFeed current = startFeed(opened, info);
        while (!intake.isStopping()) {
            current.keepFlowing();
            Delivery next = waiting.poll(CHECK_MILLIS, TimeUnit.MILLISECONDS);
            if (next == null) {
                opened.check();
                continue;
            }
            waitingBytes.addAndGet(-next.weight());
            if (abandoned > 0
                    && next.position().sequence() > info.getDelivered().getStreamSequence()) {
                awaitAbandoned(current, next, abandoned);
                abandoned = 0;
                current = startFeed(opened, consumer.find(opened.connection, lastSequence));
            } else {
                abandoned--;
                lastSequence = Optional.of(
                        Math.max(lastSequence.orElse(0L), next.position().sequence()));
                acks.submit(
                        intake,
                        next.message(),
                        next.position(),
                        info.getConsumerConfiguration().getMaxAckPending());
            }
        }
    }

    private JetStreamFeed startFeed(NatsSession opened, ConsumerInfo info) throws IOException {
        JetStreamFeed started = new JetStreamFeed(opened, info, waitingBytes::get, this::receive);
        feed = Optional.of(started);
        started.start();
        return started;
    }

    /**
     * What a crash left unacknowledged returns only after {@code ack_wait}, and newer messages must not pass it. So those that have
     * come are left to expire too, and the server then sends them all in order.
     */
    private void awaitAbandoned(JetStreamFeed current, Delivery newer, long abandoned) throws InterruptedException {
        context.logger()
                .info(
                        "Waiting {} s, until {} messages that an earlier connection left unacknowledged return",
                        ackWait.toSeconds(),
                        abandoned);
        current.stop();
        held.remove(newer.position());
        for (Delivery next = waiting.poll(); next != null; next = waiting.poll()) {
            waitingBytes.addAndGet(-next.weight());
            held.remove(next.position());
        }
        Thread.sleep(ackWait.plus(EXPIRY_MARGIN).toMillis());
    }

    private void receive(io.nats.client.Message received) {
        NatsJetStreamMetaData about = received.metaData();
        Instant stored = about.timestamp().toInstant();
        Position position = new Position(about.streamSequence(), stored);
        if (held.put(position, received.getReplyTo()) != null) {
            return;
        }
        Map<String, Object> metadata = new LinkedHashMap<>();
        metadata.put("nats_subject", received.getSubject());
        metadata.put("nats_sequence_stream", Long.toString(about.streamSequence()));
        metadata.put("nats_sequence_consumer", Long.toString(about.consumerSequence()));
        metadata.put("nats_num_delivered", Long.toString(about.deliveredCount()));
        metadata.put("nats_num_pending", Long.toString(about.pendingCount()));
        metadata.put("nats_domain", requireNonNullElse(about.getDomain(), ""));
        metadata.put("nats_consumer", about.getConsumer());
        metadata.put("nats_timestamp_unix_nano", Long.toString(Instant.EPOCH.until(stored, ChronoUnit.NANOS)));
        Message message = NatsSession.messageOf(received, metadata);
        Delivery delivery = new Delivery(position, message, received.consumeByteCount() + METADATA_BYTES);
        waitingBytes.addAndGet(delivery.weight());
        waiting.add(delivery);
    }

    private void acknowledge(List<AckSender.Outcome<Position>> outcomes) throws IOException {
        NatsSession current = session.get();
        if (current == null || !current.isOpen()) {
            throw new IOException("it is not connected");
        }
        for (AckSender.Outcome<Position> outcome : outcomes) {
            String subject = held.get(outcome.receipt());
            if (subject != null && (outcome.written() || outcome.refusal().isPresent())) {
                current.connection.publish(subject, outcome.written() ? ACK : NAK);
                held.remove(outcome.receipt());
            }
        }
    }

    private void keepReminding() {
        try {
            for (Set<Position> earlier = Set.of(); ; earlier = Set.copyOf(held.keySet())) {
                Thread.sleep(Math.max(1, ackWait.toMillis() / 4));
                remindOf(earlier);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    private void remindOf(Set<Position> positions) {
        NatsSession current = session.get();
        try {
            for (Position position : positions) {
                String subject = held.get(position);
                if (subject != null && current != null) {
                    current.connection.publish(subject, IN_PROGRESS);
                }
            }
        } catch (IllegalStateException disconnected) {
            context.logger().trace("The server was not told of progress");
        }
    }
}
