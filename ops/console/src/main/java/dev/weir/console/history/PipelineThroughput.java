package dev.weir.console.history;

import dev.weir.console.source.PipelineState.Work;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Turns pipelines' counts into rates over the last half minute. Safe to use from any thread. */
public final class PipelineThroughput {
    private static final long WINDOW_MILLIS = 30_000;
    private static final long STEP_MILLIS = 1000;

    /** NaN where there is nothing to divide by. */
    public record Rates(double received, double sent, double meanBatch) {}

    private record Reading(long atMillis, long received, long sent, long batched, long batches) {}

    private record Run(long startedAtMillis, Deque<Reading> readings) {}

    private final Map<String, Run> runs = new HashMap<>();

    public synchronized Rates of(String name, Work work, long nowMillis) {
        Run run = runs.get(name);
        if (run == null || run.startedAtMillis() != work.startedAtMillis()) {
            run = new Run(
                    work.startedAtMillis(), new ArrayDeque<>(List.of(new Reading(work.startedAtMillis(), 0, 0, 0, 0))));
            runs.put(name, run);
        }
        Deque<Reading> readings = run.readings();
        var now = new Reading(
                nowMillis,
                work.counts().received(),
                work.counts().sent(),
                work.counts().batched(),
                work.counts().batches());
        while (readings.size() > 1 && nowMillis - readings.getFirst().atMillis() > WINDOW_MILLIS) {
            readings.removeFirst();
        }
        Reading then = readings.getFirst();
        if (nowMillis - readings.getLast().atMillis() >= STEP_MILLIS) {
            readings.addLast(now);
        }
        double seconds = (nowMillis - then.atMillis()) / 1000.0;
        return new Rates(
                ratio(now.received() - then.received(), seconds),
                ratio(now.sent() - then.sent(), seconds),
                now.batches() > then.batches()
                        ? ratio(now.batched() - then.batched(), (double) (now.batches() - then.batches()))
                        : ratio(now.batched(), (double) now.batches()));
    }

    private static double ratio(long count, double divisor) {
        return divisor > 0 ? Math.max(0, count) / divisor : Double.NaN;
    }

    synchronized void keepOnly(Set<String> names) {
        runs.keySet().retainAll(names);
    }
}
