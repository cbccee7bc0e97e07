package dev.weir.broker.fetch;

import static java.util.Objects.requireNonNull;

import dev.weir.log.loop.Loop;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A session's end of the conversation with one worker. A worker that has found nothing stays parked from one request
 * to the next, so a shard whose partitions are idle hears nothing of the fetches that other shards answer.
 */
final class WorkerLink {
    private final Loop workerLoop;
    private final FetchWorker worker;
    private final Runnable onReport;
    private final Set<PartitionKey> removed = new LinkedHashSet<>();
    private Map<PartitionKey, FetchTarget> changed = new LinkedHashMap<>();
    private @Nullable FetchLimits limits;
    private long round;
    private State state = State.RESTING;
    private @Nullable WorkerReport report;
    private boolean delivered;
    private boolean wanted;
    private boolean passedOver;

    /** Set on the worker's loop, so that it is known here before the report is. */
    private volatile long returnedRound;

    WorkerLink(Loop sessionLoop, Loop workerLoop, FetchContext context, Runnable onReport) {
        this.workerLoop = workerLoop;
        this.onReport = onReport;
        worker = new FetchWorker(workerLoop, context, sent -> {
            if (sent.results() != null) {
                returnedRound = sent.round();
            }
            sessionLoop.run(() -> receive(sent));
        });
    }

    boolean isLocal() {
        return workerLoop.isCurrent();
    }

    void put(FetchTarget target) {
        changed.put(target.key(), target);
    }

    void remove(PartitionKey key) {
        changed.remove(key);
        removed.add(key);
    }

    /** Begins a request. */
    void start(FetchLimits next) {
        wanted = true;
        // What the worker returned before this request came may since have been deleted.
        boolean isParked = state == State.QUIET && returnedRound != round;
        if (isParked && changed.isEmpty() && removed.isEmpty() && next.equals(limits)) {
            return;
        }
        FetchRound message =
                new FetchRound(++round, next, List.copyOf(removed), List.copyOf(changed.values()), delivered);
        removed.clear();
        changed = new LinkedHashMap<>();
        limits = next;
        delivered = false;
        report = null;
        state = next.minBytes() == FetchLimits.AT_ONCE ? State.COLLECTING : State.QUIET;
        workerLoop.run(() -> worker.start(message));
    }

    private void receive(WorkerReport received) {
        if (received.round() != round || !wanted) {
            // No request is there to take it. The next one starts a new round, which reads the records again.
            received.release();
            passedOver = true;
            state = received.round() == round ? State.RESTING : state;
            return;
        }
        report = received;
        if (received.results() != null) {
            state = State.RETURNED;
        } else if (state == State.QUIET) {
            state = State.BUSY;
        }
        onReport.run();
    }

    long countedBytes() {
        return report == null ? 0 : report.countedBytes();
    }

    boolean hasReturned() {
        return state == State.RETURNED;
    }

    /** Whether the worker returned without ever waiting, which means that the client has a backlog. */
    boolean returnedAtOnce() {
        return hasReturned() && !requireNonNull(report).parked();
    }

    /** Whether a response may leave without this worker. None is left out twice running while it has records. */
    boolean mayBeLeftOut() {
        return state == State.QUIET && !passedOver;
    }

    void collect() {
        if (state == State.QUIET || state == State.BUSY) {
            state = State.COLLECTING;
            long number = round;
            workerLoop.run(() -> worker.collect(number));
        }
    }

    /** Ends a request, and hands over what the worker returned. */
    List<PartitionResult> finish() {
        wanted = false;
        if (!hasReturned()) {
            return List.of();
        }
        List<PartitionResult> results = requireNonNull(requireNonNull(report).results());
        report = null;
        state = State.RESTING;
        delivered = true;
        passedOver = false;
        return results;
    }

    void close() {
        finish().forEach(result -> result.records().release());
        // Never in place: the worker may be further up this very stack.
        workerLoop.execute(worker::close);
    }

    private enum State {
        /** Between rounds. */
        RESTING,
        /** In a round, and not known to have found anything. */
        QUIET,
        /** Has found something, or is reading. */
        BUSY,
        /** Has been told to return. */
        COLLECTING,
        RETURNED
    }
}
