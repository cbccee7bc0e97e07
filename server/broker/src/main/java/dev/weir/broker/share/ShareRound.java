package dev.weir.broker.share;

import dev.weir.broker.route.PartitionRoute;
import dev.weir.log.PartitionId;
import dev.weir.log.loop.Loop;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One request of a session, from its workers' start to the last one's return. The workers start one after another, so that the
 * first takes what it can of the response and the others what is left. The session changes who is first.
 */
final class ShareRound {
    final ShareConfig config;
    final int minBytes;
    final boolean fetches;

    private final Loop loop;
    private final Map<ShareWorker, Part> parts = new LinkedHashMap<>(4);
    private final Set<ShareWorker> running = new HashSet<>(4);
    private final Map<PartitionId, PartitionAnswer> answers = new LinkedHashMap<>();

    /** Null while a worker is using it. */
    private final AtomicReference<Acquisition.@Nullable Allowance> allowance;

    private Consumer<Map<PartitionId, PartitionAnswer>> done = unused -> {};
    private Loop.@Nullable Alarm deadline;
    private volatile boolean isEnding;

    /** What one worker is to do before it looks for records. */
    record Part(
            List<PartitionId> removed,
            List<PartitionRoute.To> added,
            List<Map.Entry<PartitionRoute.To, Acknowledgements>> acknowledged) {
        static final Part NOTHING = new Part(List.of(), List.of(), List.of());
    }

    ShareRound(Loop loop, ShareConfig config, Acquisition.Allowance allowance, int minBytes) {
        this.loop = loop;
        this.config = config;
        this.allowance = new AtomicReference<>(allowance);
        this.minBytes = minBytes;
        fetches = allowance.records() > 0;
    }

    Part partOf(ShareWorker worker) {
        return parts.computeIfAbsent(
                worker, unused -> new Part(new ArrayList<>(0), new ArrayList<>(0), new ArrayList<>(0)));
    }

    PartitionAnswer answerFor(PartitionId partition) {
        return answers.computeIfAbsent(partition, unused -> new PartitionAnswer());
    }

    /** The answers are released once {@code whenDone} returns. */
    void start(int maxWaitMillis, Consumer<Map<PartitionId, PartitionAnswer>> whenDone) {
        done = whenDone;
        running.addAll(parts.keySet());
        isEnding = maxWaitMillis <= 0 || !answers.isEmpty();
        if (!isEnding) {
            deadline = loop.schedule(maxWaitMillis, this::end);
            // One that waits for a minimum of bytes has to look again at the end.
            parts.entrySet()
                    .removeIf(part -> minBytes <= 1
                            && part.getValue().equals(Part.NOTHING)
                            && part.getKey().standBy(this));
        } else if (running.isEmpty()) {
            finish();
        }
        startNext(parts.entrySet().iterator());
    }

    private void startNext(Iterator<Map.Entry<ShareWorker, Part>> rest) {
        if (rest.hasNext()) {
            Map.Entry<ShareWorker, Part> next = rest.next();
            next.getKey().loop().run(() -> {
                next.getKey().start(this, next.getValue());
                startNext(rest);
            });
        }
    }

    /** Whether workers are to return what they have. Callable from any thread. */
    boolean isEnding() {
        return isEnding;
    }

    /** Callable from any thread. Null if another worker has it, which then has records to return. */
    Acquisition.@Nullable Allowance borrowAllowance() {
        return allowance.getAndSet(null);
    }

    void returnAllowance(Acquisition.Allowance rest) {
        allowance.set(rest);
    }

    /** Each worker calls it once, from its own loop. */
    void returned(ShareWorker worker, Map<PartitionId, PartitionAnswer> found) {
        loop.execute(() -> {
            found.forEach((partition, answer) -> answers.merge(partition, answer, PartitionAnswer::mergedWith));
            running.remove(worker);
            if (running.isEmpty()) {
                finish();
            } else {
                end();
            }
        });
    }

    /** A worker that has not started yet sees the flag when it does. */
    void end() {
        if (!isEnding) {
            isEnding = true;
            running.removeIf(worker -> worker.standDown(this));
            running.forEach(worker -> worker.loop().run(() -> worker.collect(this)));
            if (running.isEmpty()) {
                finish();
            }
        }
    }

    private void finish() {
        isEnding = true;
        if (deadline != null) {
            deadline.cancel();
        }
        try {
            done.accept(answers);
        } finally {
            answers.values().forEach(PartitionAnswer::release);
        }
    }
}
