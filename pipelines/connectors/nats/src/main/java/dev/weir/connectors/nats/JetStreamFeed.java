package dev.weir.connectors.nats;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.nats.client.Dispatcher;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.impl.Headers;
import io.nats.client.support.Status;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Has a consumer's messages arrive on one connection, for as long as there is room for them. The client's own readers keep a buffer
 * that cannot be seen, and the server would deliver its messages again, out of order, whenever the output is slow.
 */
final class JetStreamFeed {
    private static final int MOST_IN_A_PULL = 256;
    private static final Duration PULL_LIFE = Duration.ofSeconds(2);
    private static final long PULL_TIMEOUT_NANOS = PULL_LIFE.plusSeconds(5).toNanos();
    private static final Duration DRAIN_TIME = Duration.ofSeconds(5);

    /** It pulls while less than this waits, and asks for about as much. */
    private static final long PULL_BYTES = 2 << 20;

    /** A push consumer is not asked, and messages may be larger than expected. The socket is then left unread. */
    private static final long MOST_WAITING_BYTES = 4 * PULL_BYTES;

    private static final int FIRST_PULL = 8;
    private static final int NO_RESPONDERS = 503;

    private final NatsSession session;
    private final ConsumerInfo consumer;
    private final ConsumerConfiguration settings;
    private final LongSupplier waitingBytes;
    private final String inbox;
    private final Dispatcher dispatcher;

    private long pulledAtNanos;
    private long messagesLeft;
    private long largestOfLate = PULL_BYTES / FIRST_PULL;
    private boolean stopped;
    private @Nullable String failure;

    /** The receiver runs on the client's thread, and must not block. */
    JetStreamFeed(
            NatsSession session,
            ConsumerInfo consumer,
            LongSupplier waitingBytes,
            java.util.function.Consumer<io.nats.client.Message> receiver) {
        this.session = session;
        this.consumer = consumer;
        this.settings = consumer.getConsumerConfiguration();
        this.waitingBytes = waitingBytes;
        this.inbox = isPush() ? requireNonNull(settings.getDeliverSubject()) : session.connection.createInbox();

        this.dispatcher = session.connection.createDispatcher(received -> {
            if (received.isStatusMessage()) {
                noteStatus(received);
            } else {
                receiver.accept(received);
                noteArrival(received.consumeByteCount());
            }
        });
    }

    void start() throws IOException {
        if (!isPush()) {
            dispatcher.subscribe(inbox);
        } else if (settings.getDeliverGroup() != null) {
            dispatcher.subscribe(inbox, settings.getDeliverGroup());
        } else if (consumer.isPushBound()) {
            throw new IOException("the push consumer " + consumer.getName() + " is being read by another client");
        } else {
            dispatcher.subscribe(inbox);
        }
        session.pauseWhile(() -> waitingBytes.getAsLong() > MOST_WAITING_BYTES);
    }

    /** Asks for more if it can, and throws if the consumer has stopped answering. */
    synchronized void keepFlowing() throws IOException {
        if (waitingBytes.getAsLong() > PULL_BYTES) {
            // The answer may be among what is unread.
            pulledAtNanos = System.nanoTime();
        } else if (messagesLeft > 0 && System.nanoTime() - pulledAtNanos > PULL_TIMEOUT_NANOS) {
            failure = "no answer came; it may have been deleted";
        }
        if (failure != null) {
            throw new IOException("cannot read the consumer " + consumer.getName() + ": " + failure);
        }
        pullIfDue();
    }

    /** Returns once the receiver has all that the server sent. */
    void stop() throws InterruptedException {
        synchronized (this) {
            stopped = true;
        }
        session.pauseWhile(() -> false);
        try {
            dispatcher.drain(DRAIN_TIME).get();
        } catch (ExecutionException | IllegalStateException disconnected) {
            // Nothing more arrives either way.
        }
    }

    private boolean isPush() {
        return settings.getDeliverSubject() != null;
    }

    private void pullIfDue() {
        if (isPush()
                || stopped
                || messagesLeft > 0
                || failure != null
                || waitingBytes.getAsLong() > PULL_BYTES
                || !session.isOpen()) {
            return;
        }
        // By count, since a server puts a returned message that does not fit max_bytes behind newer ones.
        long most = settings.getMaxBatch() > 0 ? Math.min(settings.getMaxBatch(), MOST_IN_A_PULL) : MOST_IN_A_PULL;
        messagesLeft = Math.max(1, Math.min(most, PULL_BYTES / largestOfLate));
        pulledAtNanos = System.nanoTime();
        Duration longest = requireNonNullElse(settings.getMaxExpires(), Duration.ZERO);
        long lifeNanos = (longest.isZero() ? PULL_LIFE : Collections.min(List.of(longest, PULL_LIFE))).toNanos();
        String request = "{\"batch\":" + messagesLeft + ",\"expires\":" + lifeNanos + "}";
        session.connection.publish(
                "$JS.API.CONSUMER.MSG.NEXT." + consumer.getStreamName() + "." + consumer.getName(),
                inbox,
                request.getBytes(UTF_8));
    }

    private synchronized void noteArrival(long bytes) {
        largestOfLate = Math.max(Math.max(1, bytes), largestOfLate - largestOfLate / 8);
        pulledAtNanos = System.nanoTime();
        messagesLeft = Math.max(0, messagesLeft - 1);
        pullIfDue();
    }

    private synchronized void noteStatus(io.nats.client.Message received) {
        Status status = received.getStatus();
        if (status.isFlowControl() || status.isHeartbeat()) {
            Headers headers = received.getHeaders();
            String resume = status.isFlowControl()
                    ? received.getReplyTo()
                    : headers == null ? null : headers.getFirst("Nats-Consumer-Stalled");
            if (resume != null) {
                session.connection.publish(resume, new byte[0]);
            }
            return;
        }

        if (status.getCode() != Status.REQUEST_TIMEOUT_CODE) {
            failure = status.getCode() == NO_RESPONDERS ? "it does not exist" : status.getMessage();
        }
        messagesLeft = 0;
        pullIfDue();
    }
}
