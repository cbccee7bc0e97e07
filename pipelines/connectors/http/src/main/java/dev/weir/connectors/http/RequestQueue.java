package dev.weir.connectors.http;

import dev.weir.http.HttpRefusal;
import dev.weir.http.RequestBodies;
import dev.weir.pipeline.api.Intake;
import dev.weir.pipeline.api.Message;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * The requests that wait for room in the pipeline. The input's own thread hands them over, so that none of them holds a
 * thread, and each can time out. Each has a connection and a share of {@link RequestBodies}, which bound the queue.
 */
final class RequestQueue {
    private static final class Waiting {
        final CompletableFuture<Void> written = new CompletableFuture<>();
        final List<Message> batch;

        Waiting(List<Message> batch) {
            this.batch = batch;
        }
    }

    private final Set<Waiting> requests = new LinkedHashSet<>();
    private boolean closed;

    /** Completes when the batch is written. A caller that completes it sooner withdraws a batch that still waits. */
    synchronized CompletableFuture<Void> offer(List<Message> batch) {
        if (closed) {
            return CompletableFuture.failedFuture(closing());
        }
        Waiting request = new Waiting(batch);
        requests.add(request);
        notifyAll();
        var unused = request.written.whenComplete((none, failure) -> withdraw(request));
        return request.written;
    }

    /** Runs until the pipeline stops, and then refuses what is left and what comes later. */
    void drainInto(Intake intake) throws InterruptedException {
        try {
            while (true) {
                Waiting next = awaitFirst();
                var unused = intake.submit(next.batch)
                        .handle((none, failure) -> failure == null
                                ? next.written.complete(null)
                                : next.written.completeExceptionally(failure));
                withdraw(next);
            }
        } finally {
            close().forEach(request -> request.written.completeExceptionally(closing()));
        }
    }

    private synchronized Waiting awaitFirst() throws InterruptedException {
        while (requests.isEmpty()) {
            wait();
        }
        return requests.iterator().next();
    }

    private synchronized void withdraw(Waiting request) {
        requests.remove(request);
    }

    private synchronized List<Waiting> close() {
        closed = true;
        return List.copyOf(requests);
    }

    private static HttpRefusal closing() {
        return new HttpRefusal(503, "Server closing");
    }
}
