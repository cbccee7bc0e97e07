package dev.weir.connectors.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.weir.connectors.messaging.AckSender;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import io.nats.client.Subscription;
import java.io.IOException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Subscribes to a subject. */
final class NatsInput implements Input {
    private static final int MOST_WAITING_BYTES = 1 << 20;
    private static final Duration CHECK_PERIOD = Duration.ofSeconds(1);
    private static final Duration ANSWER_TIME = Duration.ofSeconds(5);

    private final Config config;
    private final Context context;
    private final AckSender<String> replies;
    private final AtomicReference<@Nullable NatsSession> session = new AtomicReference<>();

    private NatsInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        this.replies = AckSender.start(context, Duration.ZERO, this::reply);
    }

    static Input of(Config config, Context context) {
        return new NatsInput(config, context);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        disconnect();
        NatsSession opened = NatsSession.open(config, context);
        session.set(opened);
        String subject = config.get(NatsFields.SUBJECT);
        Subscription subscription = config.get(NatsFields.QUEUE)
                .map(queue -> opened.connection.subscribe(subject, queue))
                .orElseGet(() -> opened.connection.subscribe(subject));
        opened.flush(ANSWER_TIME);
        opened.pauseWhile(() -> subscription.getPendingByteCount() > MOST_WAITING_BYTES
                || subscription.getPendingMessageCount() > config.get(NatsFields.PREFETCH_COUNT));
        intake.connected();
        try {
            while (!intake.isStopping()) {
                io.nats.client.Message received = subscription.nextMessage(CHECK_PERIOD);
                if (received == null) {
                    opened.check();
                } else {
                    submit(intake, received);
                }
            }
        } catch (IllegalStateException inactive) {
            opened.check();
            throw inactive;
        } finally {
            // The other members of its queue get the messages from now on, while it still has answers to send.
            opened.pauseWhile(() -> false);
            if (opened.isOpen()) {
                subscription.unsubscribe();
            }
        }
    }

    @Override
    public void close() {
        replies.close();
        disconnect();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Without a reply subject there is nobody to acknowledge to.
    private void submit(Intake intake, io.nats.client.Message received) throws InterruptedException {
        String replyTo = requireNonNullElse(received.getReplyTo(), "");
        Map<String, Object> metadata = new LinkedHashMap<>(4);
        metadata.put("nats_subject", received.getSubject());
        metadata.put("nats_reply_subject", replyTo);
        Message message = NatsSession.messageOf(received, metadata);
        if (replyTo.isEmpty()) {
            intake.submit(List.of(message));
        } else {
            replies.submit(intake, message, replyTo, 0);
        }
    }

    /** In JetStream's words, since the sender may be a push consumer. */
    private void reply(List<AckSender.Outcome<String>> outcomes) {
        NatsSession current = session.get();
        if (current == null || !current.isOpen()) {
            return;
        }
        String nak = "-NAK"
                + config.get(NatsFields.NAK_DELAY)
                        .map(delay -> " {\"delay\": " + delay.toNanos() + "}")
                        .orElse("");
        for (AckSender.Outcome<String> outcome : outcomes) {
            if (!outcome.written() || config.get(NatsFields.SEND_ACK)) {
                current.connection.publish(outcome.receipt(), (outcome.written() ? "+ACK" : nak).getBytes(UTF_8));
            }
        }
    }

    private void disconnect() {
        NatsSession last = session.getAndSet(null);
        if (last == null) {
            return;
        }
        try (last) {
            last.flush(ANSWER_TIME);
        } catch (IOException e) {
            context.logger().debug("The last answers may not have been sent: {}", context.describe(e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
