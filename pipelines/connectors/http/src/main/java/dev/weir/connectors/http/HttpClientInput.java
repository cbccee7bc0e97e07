package dev.weir.connectors.http;

import static java.util.Objects.requireNonNull;

import dev.weir.connectors.file.Scanner;
import dev.weir.connectors.file.Scanners;
import dev.weir.pipeline.api.Component;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Field;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Type;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Sends requests one after another, and makes messages of the responses. */
final class HttpClientInput implements Input {
    private static final Field<Boolean> DROP_EMPTY_BODIES =
            Field.withDefault("drop_empty_bodies", Type.bool(), "true", "Make no message of an empty body.");
    private static final Field<Boolean> ENABLED =
            Field.withDefault("enabled", Type.bool(), "false", "Whether to use it.");
    private static final Field<Boolean> RECONNECT = Field.withDefault(
            "reconnect", Type.bool(), "true", "Send another request when the body ends. Otherwise the input ends.");
    private static final Field<Config> STREAM = Field.withDefault(
            "stream",
            Type.block(Stream.concat(
                            Stream.of(ENABLED, RECONNECT),
                            Scanners.FIELDS.stream().filter(field -> !field.equals(InputPolicy.AUTO_REPLAY_NACKS)))
                    .toList()),
            "{}",
            "Cut each body into messages as it arrives. The `timeout` is then only for the response to begin.");

    static final Component COMPONENT = Component.input(
            "http_client",
            "Sends one request after another, and makes a message of each response, with the metadata `http_status_code`. Set a `rate_limit`, or it asks as fast as it can. The `url`, `headers` and `payload` see the last message, so they can ask for the next page; at first they see an empty one. **Its place is not stored**, so after a restart it begins with the first request again.",
            ClientFields.block(
                    ClientFields.INPUT_VERB, List.of(DROP_EMPTY_BODIES, STREAM, InputPolicy.AUTO_REPLAY_NACKS)),
            HttpClientInput::new);

    /** Before asking again after an answer that had nothing more. */
    private static final Duration PAUSE = Duration.ofMillis(100);

    private final Config config;
    private final RequestSender sender;
    private final ReceiveBudget responses;
    private final @Nullable Scanner scanner;
    private List<Message> last = List.of(Message.of(""));

    private HttpClientInput(Config config, Context context) throws IOException {
        this.config = config;
        boolean streams = config.get(STREAM).get(ENABLED);
        scanner = streams ? Scanners.of(config.get(STREAM), context) : null;
        responses = ReceiveBudget.of(context);
        sender = new RequestSender(
                config, context, streams ? RequestSender.Role.STREAMING_INPUT : RequestSender.Role.INPUT, List.of());
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT
                .withEnd(scanner != null && !config.get(STREAM).get(RECONNECT))
                .withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        while (!intake.isStopping()) {
            boolean mayHaveMore = scanner == null ? poll(intake) : stream(scanner, intake);
            if (policy().isFinite()) {
                return;
            } else if (!mayHaveMore) {
                Thread.sleep(PAUSE.toMillis());
            }
        }
    }

    private boolean poll(Intake intake) throws IOException, InterruptedException {
        List<Message> response;
        // The processors may need that memory before the pipeline has room for this response.
        try (ReceiveBudget.Share budget = responses.share()) {
            response = sender.send(last, budget);
        }
        intake.connected();
        return submit(response, intake);
    }

    private boolean stream(Scanner cutter, Intake intake) throws IOException, InterruptedException {
        ClientTransport.Answer answer;
        try (ReceiveBudget.Share unused = responses.share()) {
            answer = sender.answerTo(last, unused);
        }
        intake.connected();
        Map<String, Object> metadata = Collections.unmodifiableMap(sender.metadataOf(answer));
        try (InputStream body = requireNonNull(answer.stream())) {
            cutter.forName("").scan(body, message -> submit(List.of(Scanner.described(message, metadata)), intake));
        }
        return false;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // There is no source to acknowledge to.
    private boolean submit(List<Message> batch, Intake intake) throws InterruptedException {
        if (batch.isEmpty()
                || (batch.size() == 1 && batch.get(0).bytes().length == 0 && config.get(DROP_EMPTY_BODIES))) {
            return false;
        }
        intake.submit(batch);
        last = batch;
        return true;
    }

    @Override
    public void close() {
        sender.close();
    }
}
