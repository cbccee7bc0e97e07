package dev.weir.connectors.http;

import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Replaces each message with the response to a request. */
final class HttpProcessor implements Processor {
    private static final int MAX_PARALLEL_REQUESTS = 64;
    private static final Field<Boolean> PARALLEL = Field.withDefault(
            "parallel",
            Type.bool(),
            "false",
            "Send a batch's requests together, up to 64 at once. Results keep their order.");

    static final Component COMPONENT = Component.processor(
            "http",
            "Replaces each message with the response to a request, and sets the metadata `http_status_code`. A message"
                    + " whose request fails goes on unchanged and flagged. The responses to one batch may take `pipeline.max_bytes`, and large ones are read one batch at a time.",
            ClientFields.with(PARALLEL),
            HttpProcessor::new);

    private final Context context;
    private final RequestSender requester;
    private final ReceiveBudget responses;
    private final boolean multipart;
    private final @Nullable ExecutorService threads;

    private HttpProcessor(Config config, Context context) throws IOException {
        this.context = context;
        this.responses = ReceiveBudget.of(context);
        requester = new RequestSender(config, context, RequestSender.Role.PROCESSOR, List.of());
        multipart = config.get(ClientFields.BATCH_AS_MULTIPART);
        threads = config.get(PARALLEL) ? Executors.newFixedThreadPool(MAX_PARALLEL_REQUESTS) : null;
    }

    @Override
    public List<List<Message>> process(List<Message> batch) throws InterruptedException {
        try (ReceiveBudget.Share budget = responses.share()) {
            return process(batch, budget);
        }
    }

    private List<List<Message>> process(List<Message> batch, ReceiveBudget.Share budget) throws InterruptedException {
        if (multipart) {
            return List.of(send(batch, budget));
        }
        List<Message> results = new ArrayList<>();
        if (threads == null || batch.size() == 1) {
            for (Message message : batch) {
                results.addAll(send(List.of(message), budget));
            }
            return List.of(results);
        }
        List<Callable<List<Message>>> requests = batch.stream()
                .<Callable<List<Message>>>map(message -> () -> send(List.of(message), budget))
                .toList();
        for (Future<List<Message>> response : threads.invokeAll(requests)) {
            try {
                results.addAll(response.get());
            } catch (ExecutionException failure) {
                throw new IllegalStateException(failure.getCause());
            }
        }
        return List.of(results);
    }

    private List<Message> send(List<Message> messages, ReceiveBudget.Share budget) throws InterruptedException {
        try {
            return requester.send(messages, budget);
        } catch (IOException | IllegalArgumentException failure) {
            return messages.stream()
                    .map(message ->
                            failure instanceof RequestSender.Refused refused ? refused.annotate(message) : message)
                    .map(message -> message.withError(context.describe(failure)))
                    .toList();
        }
    }

    @Override
    public void close() {
        if (threads != null) {
            threads.shutdownNow();
        }
        requester.close();
    }
}
