package dev.weir.broker.fetch;

import dev.weir.broker.api.RequestExchange;
import dev.weir.log.loop.Loop;
import dev.weir.nodesettings.FetchReadStrategy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.kafka.common.message.FetchRequestData;
import org.jspecify.annotations.Nullable;

/** Decides when one fetch request is complete, and answers it. */
final class FetchCoordinator {
    private final FetchSession session;
    private final RequestExchange exchange;
    private final FetchContext context;
    private final FetchReply reply;
    private final Runnable whenEnded;
    private final FetchLimits limits;
    private final int maxWaitMillis;
    private List<PartitionResult> unroutable = List.of();
    private Loop.@Nullable Alarm alarm;

    /** Whether the response needs a word from every worker, rather than only from those known to have something. */
    private boolean needsAll;

    private boolean due;
    private boolean busy;
    private boolean ended;

    FetchCoordinator(
            FetchSession session,
            FetchRequestData request,
            FetchReply reply,
            FetchContext context,
            Runnable whenEnded) {
        this.session = session;
        this.exchange = reply.exchange();
        this.context = context;
        this.reply = reply;
        this.whenEnded = whenEnded;
        int maxBytes =
                Math.max(0, Math.min(request.maxBytes(), context.options().maxBytes()));
        maxWaitMillis = request.maxWaitMs();
        limits = new FetchLimits(Math.min(request.minBytes(), maxBytes), maxBytes, reply.isolation());
        needsAll = request.sessionEpoch() <= 0 || context.options().polls();
    }

    void start() {
        context.stats().waitingFetches.increment();
        exchange.onDisconnect(this::abandon);
        FetchOptions options = context.options();
        if (options.strategy() == FetchReadStrategy.NON_POLLING_WITH_DEBOUNCE && maxWaitMillis > 0) {
            int delayMillis = Math.min(options.debounceMillis(), maxWaitMillis);
            alarm = exchange.loop().schedule(delayMillis, () -> startWorkers(maxWaitMillis - delayMillis));
        } else {
            startWorkers(maxWaitMillis);
        }
    }

    private void startWorkers(int waitMillis) {
        unroutable = session.route();
        if (waitMillis <= 0 || limits.minBytes() <= 0 || session.isEmpty() || !unroutable.isEmpty()) {
            due = true;
            needsAll = true;
        }
        busy = true;
        session.onReport(this::maybeComplete);
        // If the local worker has enough at once, the others need only one message and one reply.
        session.links().stream().filter(WorkerLink::isLocal).forEach(this::start);
        session.links().stream().filter(link -> !link.isLocal()).forEach(this::start);
        busy = false;
        maybeComplete();
        if (!due) {
            alarm = exchange.loop().schedule(waitMillis, this::onTimeout);
        }
    }

    private void start(WorkerLink link) {
        link.start(due ? limits.atOnce() : limits);
        due |= link.hasReturned();
    }

    private void onTimeout() {
        due = true;
        maybeComplete();
    }

    /** A local worker reports from inside the call that prompts it, hence the guard. */
    private void maybeComplete() {
        if (busy || ended) {
            return;
        }
        long countedBytes = 0;
        for (WorkerLink link : session.links()) {
            countedBytes += link.countedBytes();
            // With a backlog, going on without the other workers could starve their partitions.
            needsAll |= link.returnedAtOnce();
        }
        due |= countedBytes >= limits.minBytes();
        if (due && collectAll()) {
            complete();
        }
    }

    /** Returns whether every worker that the response needs has returned. */
    private boolean collectAll() {
        boolean complete = true;
        busy = true;
        for (WorkerLink link : session.links()) {
            if (needsAll || !link.mayBeLeftOut()) {
                link.collect();
                complete &= link.hasReturned();
            }
        }
        busy = false;
        return complete;
    }

    private void complete() {
        List<PartitionResult> results = new ArrayList<>(unroutable);
        session.links().forEach(link -> results.addAll(link.finish()));
        results.sort(Comparator.comparingLong(PartitionResult::rank));
        fitWithinLimits(results);
        results.forEach(session::onPartitionSent);
        // Sending may start the connection's next fetch, so this one must be over first.
        cleanUp();
        reply.send(results);
    }

    /** Each worker read as if it were alone. Only the response's very first batch may exceed the limits. */
    private void fitWithinLimits(List<PartitionResult> results) {
        long room = limits.maxBytes();
        boolean first = true;
        for (PartitionResult result : results) {
            FetchedRecords records = result.records();
            if (records.sizeInBytes() > 0) {
                int allowed = (int) Math.max(0, Math.min(room, session.maxBytesOf(result.key())));
                if (first) {
                    records.cutTo(Math.max(allowed, records.firstBatchBytes()));
                } else {
                    records.cutTo(records.firstBatchBytes() <= allowed ? allowed : 0);
                }
                room -= records.sizeInBytes();
                first = false;
            }
        }
    }

    private void abandon() {
        cleanUp();
        exchange.finishSilently();
    }

    private void cleanUp() {
        ended = true;
        session.onReport(null);
        if (alarm != null) {
            alarm.cancel();
        }
        context.stats().waitingFetches.decrement();
        whenEnded.run();
    }
}
