package dev.weir.connectors.messaging;

import dev.weir.pipeline.api.Context;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Submits messages, and tells their server what became of them. It does that on a thread of its own, since the engine's must not
 * wait for a socket.
 *
 * @param <R> the receipt, by which the server knows a message
 */
public final class AckSender<R> implements AutoCloseable {
    private static final long RETRY_MILLIS = 200;
    private static final long CLOSE_MILLIS = 5000;

    /** A failure while the pipeline stops says nothing about the message, which was only not written in time. */
    public record Outcome<R>(R receipt, boolean written, Optional<String> refusal) {}

    public interface Server<R> {
        /** If this throws, it is called again with the same outcomes and any new ones. */
        void tell(List<Outcome<R>> outcomes) throws Exception;
    }

    private final Context context;
    private final Duration period;
    private final Server<R> server;
    private final BlockingQueue<Optional<Outcome<R>>> settled = new LinkedBlockingQueue<>();
    private final AtomicInteger unsettled = new AtomicInteger();
    private final AtomicBoolean explainedWindows = new AtomicBoolean();
    private final CountDownLatch closing = new CountDownLatch(1);
    private final Thread thread = new Thread(this::run, "weir-acks");

    private AckSender(Context context, Duration period, Server<R> server) {
        this.context = context;
        this.period = period;
        this.server = server;
    }

    /** Outcomes gather for the period before they are sent. */
    public static <R> AckSender<R> start(Context context, Duration period, Server<R> server) {
        AckSender<R> sender = new AckSender<>(context, period, server);
        sender.thread.setDaemon(true);
        sender.thread.start();
        return sender;
    }

    /**
     * Waits for room in the pipeline.
     *
     * @param serverWindow how many messages the server sends before it waits for an acknowledgement, or 0 if it never waits
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The action cannot fail.
    public void submit(Intake intake, Message message, R receipt, long serverWindow) throws InterruptedException {
        CompletableFuture<Void> answer = intake.submit(List.of(message));
        boolean fillsWindow = unsettled.incrementAndGet() >= serverWindow && serverWindow > 0;
        answer.whenComplete((unused, failure) -> {
            unsettled.decrementAndGet();
            Optional<String> refusal =
                    failure == null || intake.isStopping() ? Optional.empty() : Optional.of(context.describe(failure));
            settled.add(Optional.of(new Outcome<>(receipt, failure == null, refusal)));
        });
        if (fillsWindow) {
            intake.blockedOnAcknowledgements();
            if (context.hasWindows() && !explainedWindows.getAndSet(true)) {
                context.logger()
                        .warn(
                                "The server may send no more than {} unacknowledged messages, and none is acknowledged before its window is written. For whole windows, raise that limit.",
                                serverWindow);
            }
        }
    }

    /** Sends what has gathered, and waits a few seconds for that. */
    @Override
    public void close() {
        closing.countDown();
        settled.add(Optional.empty());
        try {
            thread.join(CLOSE_MILLIS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void run() {
        List<Optional<Outcome<R>>> untold = new ArrayList<>();
        try {
            for (boolean last = false; !last; ) {
                long waitMillis = Math.max(period.toMillis(), untold.isEmpty() ? 0 : RETRY_MILLIS);
                if (untold.isEmpty()) {
                    untold.add(settled.take());
                }
                last = closing.await(waitMillis, TimeUnit.MILLISECONDS);
                settled.drainTo(untold);
                if (tell(untold.stream().flatMap(Optional::stream).toList(), last)) {
                    untold.clear();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean tell(List<Outcome<R>> outcomes, boolean last) {
        try {
            if (!outcomes.isEmpty()) {
                server.tell(outcomes);
            }
            return true;
        } catch (Exception e) {
            // Until then, the input reports the connection that it has lost.
            if (last) {
                context.logger()
                        .warn(
                                "{} messages could not be acknowledged, and may be read again: {}",
                                outcomes.size(),
                                context.describe(e));
            }
            return false;
        }
    }
}
