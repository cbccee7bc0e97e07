package dev.weir.connectors.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.bloblang.Json;
import dev.weir.connectors.aws.AwsClients;
import dev.weir.connectors.checkpoint.UnwrittenBatches;
import dev.weir.connectors.sqs.SqsFields;
import dev.weir.connectors.sqs.SqsReceiver;
import dev.weir.connectors.sqs.SqsReceiver.Outcome;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Input;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.UnrecoverableException;
import java.io.IOException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** Reads the objects that the messages of a queue name, and deletes each message once its objects are written. */
final class S3NotifiedInput implements Input {
    private static final int MOST_OUTSTANDING = 1000;
    private static final Duration HIDDEN_TIME = Duration.ofSeconds(30);

    private record Target(String bucket, String key) {}

    private final Config config;
    private final Config sqs;
    private final Context context;
    private final S3Objects objects;
    private final SqsReceiver receiver;

    S3NotifiedInput(Config config, Context context) {
        this.config = config;
        this.sqs = config.get(S3Fields.SQS);
        this.context = context;
        this.objects = new S3Objects(config, context);
        var settings = new SqsReceiver.Settings(
                sqs.get(S3Fields.QUEUE_URL).orElseThrow(),
                sqs.get(S3Fields.MAX_MESSAGES),
                sqs.get(SqsFields.WAIT_SECONDS),
                MOST_OUTSTANDING,
                HIDDEN_TIME,
                true,
                Optional.of(sqs.get(S3Fields.NACK_SECONDS)));
        this.receiver = new SqsReceiver(settings, context, sqs, config);
    }

    @Override
    public InputPolicy policy() {
        return InputPolicy.DEFAULT.withReplayedNacks(config.get(InputPolicy.AUTO_REPLAY_NACKS));
    }

    @Override
    public void run(Intake intake) throws IOException, InterruptedException {
        while (!intake.isStopping()) {
            objects.deletions.runDue();
            Optional<Message> notification = receiver.next(intake);
            if (notification.isPresent()) {
                follow(notification.get(), intake);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try (objects) {
            objects.deletions.finish();
            receiver.close();
        }
    }

    private void follow(Message notification, Intake intake) throws IOException, InterruptedException {
        String id = notification.messageId();
        // Until all of its objects are submitted, whatever ends this method leaves the notification in the queue.
        CompletableFuture<Outcome> outcome = CompletableFuture.completedFuture(Outcome.UNWRITTEN);
        try {
            List<Target> targets = targetsOf(notification.body());
            awaitDelay(notification);
            UnwrittenBatches unwritten = new UnwrittenBatches();
            for (Target target : targets) {
                unwritten.add(read(target, intake)
                        .thenCompose(written -> written
                                ? CompletableFuture.completedFuture(null)
                                : CompletableFuture.failedFuture(new IOException("not written"))));
            }
            outcome = unwritten.finish().thenApply(written -> written ? Outcome.WRITTEN : Outcome.UNWRITTEN);
        } catch (UnrecoverableException e) {
            context.logger().error("The notification {} stays in its queue: {}", id, context.describe(e));
            outcome = CompletableFuture.completedFuture(Outcome.UNREADABLE);
        } finally {
            var unused = outcome.thenAccept(known -> receiver.settle(id, known));
        }
    }

    private CompletableFuture<Boolean> read(Target target, Intake intake)
            throws IOException, InterruptedException, UnrecoverableException {
        try {
            return objects.read(target.bucket(), target.key(), intake);
        } catch (SdkException e) {
            throw AwsClients.failure("read s3://" + target.bucket() + "/" + target.key(), e);
        }
    }

    private void awaitDelay(Message notification) throws InterruptedException {
        long delayMillis = sqs.get(S3Fields.DELAY).toMillis();
        String sent = notification.attributes().get(MessageSystemAttributeName.SENT_TIMESTAMP);
        if (delayMillis > 0 && sent != null) {
            long ageMillis = Math.max(0, System.currentTimeMillis() - Long.parseLong(sent));
            Thread.sleep(Math.max(0, delayMillis - ageMillis));
        }
    }

    private List<Target> targetsOf(String body) throws UnrecoverableException {
        try {
            Object event = Json.parse(Json.toBytes(body));
            if (sqs.isSet(S3Fields.ENVELOPE_PATH)) {
                List<String> inner =
                        stringsAt(event, sqs.get(S3Fields.ENVELOPE_PATH).orElseThrow());
                if (inner.size() != 1) {
                    throw new UnrecoverableException("it has no text at envelope_path");
                }
                event = Json.parse(Json.toBytes(inner.get(0)));
            }
            List<String> keys = stringsAt(event, sqs.get(S3Fields.KEY_PATH));
            List<String> buckets = stringsAt(event, sqs.get(S3Fields.BUCKET_PATH));
            // S3 sends this when notifications are set up.
            if (keys.isEmpty() && !stringsAt(event, "Event").contains("s3:TestEvent")) {
                throw new UnrecoverableException(
                        "it has no key at key_path; one from SNS needs envelope_path: Message");
            }
            List<Target> targets = new ArrayList<>();
            for (int i = 0; i < keys.size(); i++) {
                String bucket = i < buckets.size()
                        ? buckets.get(i)
                        : config.get(S3Fields.SOURCE_BUCKET)
                                .orElseThrow(() -> new UnrecoverableException(
                                        "it has no bucket at bucket_path, and bucket is not set"));
                targets.add(new Target(bucket, URLDecoder.decode(keys.get(i), UTF_8)));
            }
            return targets;
        } catch (IllegalArgumentException e) {
            throw new UnrecoverableException("it does not parse: " + e.getMessage());
        }
    }

    /** A {@code *} in the path stands for each element of an array. */
    private static List<String> stringsAt(@Nullable Object document, String path) {
        Stream<Object> found = Stream.ofNullable(document);
        for (String step : path.split("\\.", -1)) {
            found = found.flatMap(
                    value -> step.equals("*") ? elementsOf(value) : Stream.ofNullable(Json.get(value, step)));
        }
        return found.flatMap(value -> value instanceof List ? elementsOf(value) : Stream.of(value))
                .filter(String.class::isInstance)
                .map(String.class::cast)
                .toList();
    }

    private static Stream<Object> elementsOf(Object value) {
        return value instanceof List<?> list ? list.stream().flatMap(Stream::ofNullable) : Stream.empty();
    }
}
