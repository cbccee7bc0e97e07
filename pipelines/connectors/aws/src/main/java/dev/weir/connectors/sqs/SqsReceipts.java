package dev.weir.connectors.sqs;

import dev.weir.connectors.aws.AwsClients;
import dev.weir.connectors.sqs.SqsReceiver.Outcome;
import dev.weir.pipeline.api.Context;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.model.BatchResultErrorEntry;
import software.amazon.awssdk.services.sqs.model.ChangeMessageVisibilityBatchRequestEntry;
import software.amazon.awssdk.services.sqs.model.DeleteMessageBatchRequestEntry;

/** Keeps received messages hidden, and then deletes them or gives them back. A thread of its own makes the requests. */
final class SqsReceipts {
    private static final int PER_REQUEST = 10;
    private static final long IDLE_MILLIS = 200;
    private static final long RETRY_MILLIS = 1000;
    private static final long LOG_NANOS = TimeUnit.SECONDS.toNanos(10);

    /** Without an outcome while the message is in the pipeline. */
    private record Receipt(
            String id,
            String handle,
            long renewAtNanos,
            @Nullable Outcome outcome) {}

    private final SqsClient sqs;
    private final SqsReceiver.Settings settings;
    private final Context context;
    private final Thread thread = new Thread(this::run, "weir-sqs-receipts");

    // These two are guarded by this.
    private final Map<String, Receipt> held = new LinkedHashMap<>();
    private boolean finishing;

    private long logAtNanos = System.nanoTime();

    private SqsReceipts(SqsClient sqs, SqsReceiver.Settings settings, Context context) {
        this.sqs = sqs;
        this.settings = settings;
        this.context = context;
    }

    static SqsReceipts start(SqsClient sqs, SqsReceiver.Settings settings, Context context) {
        SqsReceipts receipts = new SqsReceipts(sqs, settings, context);
        receipts.thread.setDaemon(true);
        receipts.thread.start();
        return receipts;
    }

    /** False if the message has come again while it is under way, or written. Only its newest handle can delete it. */
    synchronized boolean hold(String id, String handle) {
        Receipt earlier = held.get(id);
        boolean isNew = earlier == null || earlier.outcome() == Outcome.UNWRITTEN;
        held.put(id, new Receipt(id, handle, nextRenewal(), earlier == null || isNew ? null : earlier.outcome()));
        return isNew;
    }

    synchronized void settle(String id, Outcome outcome) {
        boolean needsRequest = outcome == Outcome.WRITTEN
                ? settings.deletes()
                : outcome == Outcome.UNWRITTEN && settings.returnSeconds().isPresent();
        held.computeIfPresent(
                id, (unused, was) -> needsRequest ? new Receipt(id, was.handle(), was.renewAtNanos(), outcome) : null);
        notifyAll();
    }

    synchronized int room() {
        return Math.max(0, settings.mostOutstanding() - held.size());
    }

    @SuppressWarnings("WaitNotInLoop") // The caller asks again.
    synchronized void awaitRoom(Duration timeout) throws InterruptedException {
        if (room() == 0) {
            wait(timeout.toMillis());
        }
    }

    /** Waits for the outcomes that are still to come, and for the queue to have them. It gives up once none gets through for that long. */
    void finish(Duration patience) throws InterruptedException {
        int left;
        synchronized (this) {
            finishing = true;
            notifyAll();
        }
        try {
            int before;
            left = count();
            do {
                before = left;
                thread.join(patience.toMillis());
                left = count();
            } while (left > 0 && left < before);
        } finally {
            thread.interrupt();
        }
        if (left > 0) {
            context.logger()
                    .warn("{} messages could not be settled with {}, and will come again", left, settings.url());
        }
    }

    private synchronized int count() {
        return held.size();
    }

    private long nextRenewal() {
        return System.nanoTime() + settings.timeout().toNanos() / 3;
    }

    private static boolean needsRenewal(Receipt receipt) {
        return receipt.outcome() == null && System.nanoTime() - receipt.renewAtNanos() >= 0;
    }

    private void run() {
        try {
            while (awaitWork()) {
                // A role may lack the right to one of these, which must not hold up the others.
                boolean renewed = tell(
                        "keep hidden",
                        SqsReceipts::needsRenewal,
                        due -> hide(due, (int) settings.timeout().toSeconds()));
                boolean deleted = tell("delete", receipt -> receipt.outcome() == Outcome.WRITTEN, this::delete);
                boolean returned = tell(
                        "give back",
                        receipt -> receipt.outcome() == Outcome.UNWRITTEN,
                        due -> hide(due, settings.returnSeconds().orElse(0)));
                if (!renewed && !deleted && !returned) {
                    Thread.sleep(RETRY_MILLIS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean awaitWork() throws InterruptedException {
        while (held.values().stream().noneMatch(receipt -> receipt.outcome() != null || needsRenewal(receipt))) {
            if (finishing && held.isEmpty()) {
                return false;
            }
            wait(IDLE_MILLIS);
        }
        return true;
    }

    /** Makes one request about the first receipts of a kind, and says whether that settled or renewed any. */
    private boolean tell(
            String verb, Predicate<Receipt> kind, Function<List<Receipt>, List<BatchResultErrorEntry>> request) {
        List<Receipt> due;
        synchronized (this) {
            due = held.values().stream().filter(kind).limit(PER_REQUEST).toList();
        }
        if (due.isEmpty()) {
            return false;
        }
        List<BatchResultErrorEntry> refusals;
        try {
            refusals = request.apply(due);
        } catch (SdkException e) {
            warn(context.describe(AwsClients.failure(verb + " messages of " + settings.url(), e)));
            // Only a deletion is worth insisting on. The others come again by themselves.
            due.stream()
                    .filter(receipt -> receipt.outcome() == Outcome.UNWRITTEN)
                    .forEach(this::noteTold);
            return false;
        }
        refusals.forEach(refusal -> warn("cannot " + verb + " a message of " + settings.url() + " (" + refusal.code()
                + "), so it may come again"));
        // A refusal that is our fault, such as a handle that has expired, would only be repeated.
        List<String> toRetry = refusals.stream()
                .filter(refusal -> !Boolean.TRUE.equals(refusal.senderFault()))
                .map(BatchResultErrorEntry::id)
                .toList();
        IntStream.range(0, due.size()).filter(i -> !toRetry.contains("" + i)).forEach(i -> noteTold(due.get(i)));
        return toRetry.size() < due.size();
    }

    private synchronized void noteTold(Receipt told) {
        if (told.outcome() == null) {
            held.replace(told.id(), told, new Receipt(told.id(), told.handle(), nextRenewal(), null));
        } else if (held.remove(told.id(), told)) {
            notifyAll();
        }
    }

    private List<BatchResultErrorEntry> delete(List<Receipt> due) {
        return sqs.deleteMessageBatch(request -> request.queueUrl(settings.url())
                        .entries(IntStream.range(0, due.size())
                                .mapToObj(i -> DeleteMessageBatchRequestEntry.builder()
                                        .id("" + i)
                                        .receiptHandle(due.get(i).handle())
                                        .build())
                                .toList()))
                .failed();
    }

    private List<BatchResultErrorEntry> hide(List<Receipt> due, int seconds) {
        return sqs.changeMessageVisibilityBatch(request -> request.queueUrl(settings.url())
                        .entries(IntStream.range(0, due.size())
                                .mapToObj(i -> ChangeMessageVisibilityBatchRequestEntry.builder()
                                        .id("" + i)
                                        .receiptHandle(due.get(i).handle())
                                        .visibilityTimeout(seconds)
                                        .build())
                                .toList()))
                .failed();
    }

    private void warn(String text) {
        if (System.nanoTime() - logAtNanos >= 0) {
            logAtNanos = System.nanoTime() + LOG_NANOS;
            context.logger().warn("{}", text);
        }
    }
}
