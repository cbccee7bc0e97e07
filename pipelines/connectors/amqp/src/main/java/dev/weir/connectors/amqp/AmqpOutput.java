package dev.weir.connectors.amqp;

import com.rabbitmq.client.ShutdownSignalException;
import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Publishes a batch on a channel of its own, and then waits for each confirmation. */
final class AmqpOutput implements Output {
    private record Sent(AmqpMessages.Publication publication, CompletableFuture<Optional<Exception>> failure) {}

    private final Config config;
    private final Context context;
    private final AtomicReference<@Nullable AmqpSession> session = new AtomicReference<>();
    private final Deque<ConfirmingChannel> idle = new ConcurrentLinkedDeque<>();

    private AmqpOutput(Config config, Context context) {
        this.config = config;
        this.context = context;
    }

    static Output of(Config config, Context context) {
        return new AmqpOutput(config, context);
    }

    /** A full queue may refuse one message and take the next. */
    @Override
    public OutputPolicy policy() {
        return PipelinedWrites.policy(
                OutputPolicy.Order.NOT_KEPT, config.get(AmqpFields.MAX_IN_FLIGHT), config.get(BatchPolicy.FIELD));
    }

    @Override
    public Optional<String> address() {
        return Optional.of(ServerUrl.addresses(config.get(AmqpFields.URLS)));
    }

    @Override
    public void connect() throws IOException, InterruptedException {
        close();
        AmqpSession opened = AmqpSession.open(config, context);
        session.set(opened);
        ConfirmingChannel channel = take();
        try {
            channel.declare(config.get(AmqpFields.EXCHANGE).constant().orElse(""));
        } catch (IOException | ShutdownSignalException e) {
            throw opened.explain(e);
        }
        idle.push(channel);
    }

    @Override
    public void write(List<Message> batch) throws IOException, PartialWriteException, InterruptedException {
        Duration timeout = config.get(AmqpFields.TIMEOUT);
        long deadlineNanos = System.nanoTime() + (timeout.isZero() ? Long.MAX_VALUE / 2 : timeout.toNanos());
        ConfirmingChannel channel = take();
        try {
            PipelinedWrites.Prefix<Sent> sent = PipelinedWrites.untilFailure(batch.size(), index -> {
                AmqpMessages.Publication publication = AmqpMessages.publicationOf(config, batch, index);
                return new Sent(publication, channel.publish(publication));
            });
            sent.confirm(message -> {
                Optional<Exception> failure = await(channel, message.failure(), deadlineNanos);
                if (failure.isPresent()
                        && batch.size() > 1
                        && !channel.isOpen()
                        && channel.session.connection().isOpen()) {
                    // No two of a batch have one key, so their order does not matter.
                    failure = publishAlone(message.publication(), deadlineNanos);
                }
                if (failure.isPresent()) {
                    throw channel.session.explain(failure.get());
                }
            });
        } finally {
            idle.push(channel);
        }
    }

    @Override
    public void close() {
        AmqpSession last = session.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }

    /** One bad message closes the channel, and only this shows which of the unconfirmed it was. */
    private Optional<Exception> publishAlone(AmqpMessages.Publication publication, long deadlineNanos)
            throws IOException, InterruptedException, ExecutionException {
        ConfirmingChannel channel = take();
        try {
            return await(channel, channel.publish(publication), deadlineNanos);
        } finally {
            idle.push(channel);
        }
    }

    /** Only the end of the connection withdraws what a server has not read, and so keeps retries from piling up there. */
    private static Optional<Exception> await(
            ConfirmingChannel channel, CompletableFuture<Optional<Exception>> failure, long deadlineNanos)
            throws ConnectException, InterruptedException, ExecutionException {
        try {
            return failure.get(deadlineNanos - System.nanoTime(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException e) {
            throw PipelinedWrites.lost(channel.session.url(), new IOException("no confirmation came within timeout"));
        }
    }

    private ConfirmingChannel take() throws IOException {
        for (ConfirmingChannel channel = idle.poll(); channel != null; channel = idle.poll()) {
            if (channel.isOpen()) {
                return channel;
            }
        }
        AmqpSession current = session.get();
        if (current == null) {
            throw new ConnectException("it is not connected");
        }
        try {
            return new ConfirmingChannel(current, config.get(AmqpFields.EXCHANGE_DECLARE));
        } catch (IOException | ShutdownSignalException e) {
            throw current.explain(e);
        }
    }
}
