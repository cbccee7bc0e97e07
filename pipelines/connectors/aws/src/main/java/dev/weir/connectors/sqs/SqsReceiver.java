package dev.weir.connectors.sqs;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.pipeline.api.Config;
import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.Message;
import software.amazon.awssdk.services.sqs.model.MessageSystemAttributeName;

/** Takes messages from a queue for one input, which must {@link #settle} each. */
public final class SqsReceiver implements AutoCloseable {
    /** Beyond the 20 seconds that a request may wait for a message. */
    private static final Duration REQUEST_TIME = Duration.ofSeconds(28);

    private static final Duration ROOM_WAIT = Duration.ofSeconds(1);
    private static final int CLOSE_SECONDS = 3;

    /** With an empty {@code returnSeconds}, a message that is not written stays hidden until its timeout. */
    public record Settings(
            String url,
            int perRequest,
            int waitSeconds,
            int mostOutstanding,
            Duration timeout,
            boolean deletes,
            Optional<Integer> returnSeconds) {
        boolean isFifo() {
            return url.endsWith(".fifo");
        }
    }

    public enum Outcome {
        WRITTEN,
        UNWRITTEN,
        /** It would only fail again, so it stays hidden until its timeout. */
        UNREADABLE
    }

    private final Settings settings;
    private final AwsClients clients = new AwsClients();
    private final SqsClient sqs;
    private final SqsReceipts receipts;
    private final Queue<Message> received = new ConcurrentLinkedQueue<>();

    /** An interrupt would make the SDK drop an answer, and its messages would stay hidden. So another thread asks. */
    private final ExecutorService asker = Executors.newSingleThreadExecutor(task -> {
        Thread thread = new Thread(task, "weir-sqs-receive");
        thread.setDaemon(true);
        return thread;
    });

    private boolean lastWasEmpty;

    /** Each AWS setting comes from the first of the blocks that has it. */
    public SqsReceiver(Settings settings, Context context, Config... blocks) {
        this.settings = settings;
        this.sqs = clients.build(SqsClient.builder(), REQUEST_TIME, blocks);
        this.receipts = SqsReceipts.start(sqs, settings, context);
    }

    /** Empty if none has come within one wait. */
    public Optional<Message> next(Intake intake) throws IOException, InterruptedException {
        if (received.isEmpty()) {
            refill(intake);
        }
        return Optional.ofNullable(received.poll());
    }

    /** Does not block. */
    public void settle(String messageId, Outcome outcome) {
        receipts.settle(messageId, outcome);
    }

    @Override
    public void close() throws IOException {
        try (clients) {
            asker.shutdown();
            // The messages of a request that is still out come again after their timeout.
            var unused = asker.awaitTermination(CLOSE_SECONDS, TimeUnit.SECONDS);
            received.forEach(message -> settle(message.messageId(), Outcome.UNWRITTEN));
            receipts.finish(Duration.ofSeconds(CLOSE_SECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void refill(Intake intake) throws IOException, InterruptedException {
        if (receipts.room() == 0) {
            intake.blockedOnAcknowledgements();
            receipts.awaitRoom(ROOM_WAIT);
            return;
        }
        int count = Math.min(settings.perRequest(), receipts.room());
        // A FIFO queue holds back a group while any of it is out, so an empty answer may mean that it waits for us.
        int waitSeconds = settings.isFifo() && !lastWasEmpty ? 0 : Math.max(1, settings.waitSeconds());
        try {
            CompletableFuture.runAsync(() -> ask(count, waitSeconds), asker).get();
        } catch (ExecutionException e) {
            if (e.getCause() instanceof SdkException refusal) {
                throw AwsClients.failure("read the queue " + settings.url(), refusal);
            }
            throw new IllegalStateException(e.getCause());
        }
        intake.connected();
        lastWasEmpty = received.isEmpty();
        if (lastWasEmpty && settings.isFifo() && receipts.room() < settings.mostOutstanding()) {
            intake.blockedOnAcknowledgements();
        }
    }

    private void ask(int count, int waitSeconds) {
        List<Message> messages = sqs.receiveMessage(request -> request.queueUrl(settings.url())
                        .maxNumberOfMessages(count)
                        .waitTimeSeconds(waitSeconds)
                        .visibilityTimeout((int) settings.timeout().toSeconds())
                        .messageAttributeNames("All")
                        .messageSystemAttributeNames(MessageSystemAttributeName.ALL))
                .messages();
        for (Message message : messages) {
            if (receipts.hold(message.messageId(), message.receiptHandle())) {
                received.add(message);
            }
        }
    }
}
