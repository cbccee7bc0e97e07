package dev.weir.connectors.nats;

import dev.weir.bloblang.Interpolation;
import dev.weir.bloblang.Json;
import dev.weir.connectors.messaging.PipelinedWrites;
import dev.weir.connectors.messaging.ServerUrl;
import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Output;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.api.PartialWriteException;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamStatusException;
import io.nats.client.api.PublishAck;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Publishes a batch, and then waits: for the server's answer to a ping, or with JetStream for the stream's answer to each message. */
final class NatsOutput implements Output {
    private static final Duration ANSWER_TIME = Duration.ofSeconds(30);

    private final Config config;
    private final Context context;
    private final boolean jetStream;
    private final Interpolation subject;
    private final boolean hasHeaders;
    private final AtomicReference<@Nullable NatsSession> session = new AtomicReference<>();

    private record Request(String subject, CompletableFuture<io.nats.client.Message> answer) {}

    private NatsOutput(Config config, Context context, boolean jetStream) {
        this.config = config;
        this.context = context;
        this.jetStream = jetStream;
        this.subject = config.get(NatsFields.TARGET);
        this.hasHeaders = !config.get(NatsFields.HEADERS).isEmpty()
                || config.get(NatsFields.METADATA).isPresent();
    }

    static Output core(Config config, Context context) {
        return new NatsOutput(config, context, false);
    }

    static Output jetStream(Config config, Context context) {
        return new NatsOutput(config, context, true);
    }

    /** An error of core NATS names no message, so only with one batch in flight is it known which failed. */
    @Override
    public OutputPolicy policy() {
        BatchPolicy batching = config.get(BatchPolicy.FIELD);
        return jetStream
                ? PipelinedWrites.policy(OutputPolicy.Order.NOT_KEPT, config.get(NatsFields.MAX_IN_FLIGHT), batching)
                : PipelinedWrites.policy(OutputPolicy.Order.KEPT, 1, batching);
    }

    @Override
    public Optional<String> address() {
        return Optional.of(ServerUrl.addresses(config.get(NatsFields.URLS)));
    }

    @Override
    public void connect() throws ConnectException, InterruptedException {
        close();
        session.set(NatsSession.open(config, context));
    }

    @Override
    public void write(List<Message> batch) throws IOException, PartialWriteException, InterruptedException {
        NatsSession current = session.get();
        if (current == null) {
            throw new ConnectException("it is not connected");
        }
        current.checkOpen();
        if (jetStream) {
            PipelinedWrites.untilFailure(batch.size(), index -> {
                        String target = subjectOf(batch, index);
                        return new Request(
                                target,
                                current.connection.requestWithTimeout(
                                        target,
                                        headersOf(batch, index),
                                        batch.get(index).bytes(),
                                        ANSWER_TIME));
                    })
                    .confirm(request -> awaitStored(current, request));
            return;
        }
        PipelinedWrites.Prefix<Integer> sent = PipelinedWrites.untilFailure(batch.size(), index -> {
            current.connection.publish(
                    subjectOf(batch, index),
                    headersOf(batch, index),
                    batch.get(index).bytes());
            return index;
        });
        current.flush(ANSWER_TIME);
        sent.confirm(index -> {});
    }

    @Override
    public void close() {
        NatsSession last = session.getAndSet(null);
        if (last != null) {
            last.close();
        }
    }

    private static void awaitStored(NatsSession session, Request request)
            throws IOException, InterruptedException, JetStreamApiException {
        try {
            // It throws if the answer is a refusal.
            var unused = new PublishAck(request.answer().get());
        } catch (ExecutionException | CancellationException e) {
            session.check();
            throw new IOException(
                    e.getCause() instanceof JetStreamStatusException
                            ? "no stream stores the subject " + request.subject()
                            : "no stream confirmed the message to " + request.subject() + " in "
                                    + ANSWER_TIME.toSeconds() + " s");
        }
    }

    private String subjectOf(List<Message> batch, int index) {
        return subject.constant().isPresent()
                ? subject.text(batch, index)
                : NatsFields.checkedSubject(subject.text(batch, index));
    }

    private @Nullable Headers headersOf(List<Message> batch, int index) {
        if (!hasHeaders) {
            return null;
        }
        Headers headers = new Headers();
        config.get(NatsFields.HEADERS).forEach((name, value) -> add(headers, name, value.text(batch, index)));
        config.get(NatsFields.METADATA)
                .ifPresent(filter ->
                        filter.forEach(batch.get(index), (name, value) -> add(headers, name, Json.toText(value))));
        return headers;
    }

    private static void add(Headers headers, String name, String value) {
        try {
            headers.add(name, value);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("the header " + name + " must be ASCII on one line", e);
        }
    }
}
