package dev.weir.connectors.amqp;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Delivery;
import com.rabbitmq.client.ShutdownSignalException;
import dev.weir.connectors.messaging.AckSender;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Consumes a queue. What is unacknowledged when the connection ends returns to its place there. */
final class AmqpInput implements Input {
    private record Receipt(Channel channel, long tag) {}

    private final Config config;
    private final Context context;
    private final int prefetchCount;
    private final AckSender<Receipt> acks;
    private final AtomicReference<@Nullable AmqpSession> session = new AtomicReference<>();

    private AmqpInput(Config config, Context context) {
        this.config = config;
        this.context = context;
        // Nothing of a window is acknowledged before its end, so a limit would be the most that it can have.
        this.prefetchCount = context.hasWindows() && !config.isSet(AmqpFields.PREFETCH_COUNT)
                ? 0
                : config.get(AmqpFields.PREFETCH_COUNT);
        this.acks = AckSender.start(context, Duration.ZERO, outcomes -> outcomes.forEach(this::answer));
    }

    static Input of(Config config, Context context) {
        return new AmqpInput(config, context);
    }

    /** A retry in place keeps the order of keys, which a message that returns to the queue loses. */
    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(AmqpFields.AUTO_ACK)
                || config.get(AmqpFields.REJECT_PATTERNS).isEmpty());
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException, ExecutionException {
        disconnect();
        AmqpSession opened = AmqpSession.open(config, context);
        session.set(opened);
        CompletableFuture<Exception> ended = new CompletableFuture<>();
        try {
            Channel channel = opened.connection().createChannel();
            channel.addShutdownListener(ended::complete);
            String queue = declareQueue(channel);
            channel.basicQos(config.get(AmqpFields.PREFETCH_SIZE), prefetchCount, false);
            channel.basicConsume(
                    queue,
                    config.get(AmqpFields.AUTO_ACK),
                    config.get(AmqpFields.CONSUMER_TAG),
                    (tag, delivery) -> receive(intake, channel, tag, delivery),
                    tag -> ended.complete(new IOException(
                            "the server ended the consumer of " + queue + ", as it does when the queue is deleted")));
        } catch (IOException | ShutdownSignalException e) {
            throw opened.explain(e);
        }
        intake.connected();
        throw opened.explain(ended.get());
    }

    @Override
    public void close() {
        acks.close();
        disconnect();
    }

    private String declareQueue(Channel channel) throws IOException {
        String queue = config.get(AmqpFields.QUEUE);
        Config declare = config.get(AmqpFields.QUEUE_DECLARE);
        if (declare.get(AmqpFields.ENABLED)) {
            queue = channel.queueDeclare(
                            queue,
                            declare.get(AmqpFields.DURABLE),
                            false,
                            declare.get(AmqpFields.AUTO_DELETE),
                            declare.get(AmqpFields.ARGUMENTS))
                    .getQueue();
        }
        for (Config binding : config.get(AmqpFields.BINDINGS)) {
            channel.queueBind(queue, binding.get(AmqpFields.BOUND_EXCHANGE), binding.get(AmqpFields.BOUND_KEY));
        }
        return queue;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // With auto_ack there is nothing to acknowledge.
    private void receive(Intake intake, Channel channel, String consumerTag, Delivery delivery) {
        try {
            if (config.get(AmqpFields.AUTO_ACK)) {
                intake.submit(List.of(AmqpMessages.messageOf(consumerTag, delivery)));
            } else if (channel.isOpen()) {
                Receipt receipt = new Receipt(channel, delivery.getEnvelope().getDeliveryTag());
                acks.submit(intake, AmqpMessages.messageOf(consumerTag, delivery), receipt, prefetchCount);
            }
        } catch (InterruptedException stopping) {
            // It stays unacknowledged, and so returns to the queue.
        }
    }

    private void answer(AckSender.Outcome<Receipt> outcome) {
        Receipt receipt = outcome.receipt();
        try {
            if (outcome.written()) {
                receipt.channel().basicAck(receipt.tag(), false);
            } else if (outcome.refusal().isPresent()) {
                boolean rejected = config.get(AmqpFields.REJECT_PATTERNS).stream()
                        .anyMatch(pattern -> pattern.isFoundIn(outcome.refusal().get()));
                receipt.channel().basicNack(receipt.tag(), false, !rejected);
            }
        } catch (IOException | ShutdownSignalException closed) {
            context.logger().trace("A message will come again, since its channel has closed");
        }
    }

    private void disconnect() {
        AmqpSession last = session.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }
}
