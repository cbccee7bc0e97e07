package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Entries that failed as a whole batch, and are retried without newcomers. A group that keeps failing is halved by key,
 * so that one message which spoils every batch ends up holding back only its own key.
 */
final class RetryGroup {
    private static final int FAILURES_BEFORE_HALVING = 3;
    /** While nothing at all succeeds the output is probably down, and more halving would only multiply the attempts. */
    private static final int MOST_BLIND_HALVINGS = 2;

    final long lastArrival;
    private final long successesWhenFormed;
    private final int blindHalvings;

    private RetryGroup(long lastArrival, long successesWhenFormed, int blindHalvings) {
        this.lastArrival = lastArrival;
        this.successesWhenFormed = successesWhenFormed;
        this.blindHalvings = blindHalvings;
    }

    /** {@code successes} is how many writes the output has accepted so far */
    static void regroup(List<BatcherEntry> failed, long successes) {
        RetryGroup old = failed.get(0).retryGroup;
        long lastArrival = failed.get(failed.size() - 1).arrival;
        int blind = old == null || successes > old.successesWhenFormed ? 0 : old.blindHalvings;
        boolean halve = failed.get(0).failures + 1 >= FAILURES_BEFORE_HALVING && blind < MOST_BLIND_HALVINGS;
        RetryGroup first = new RetryGroup(lastArrival, successes, halve ? blind + 1 : blind);
        RetryGroup second = halve ? new RetryGroup(lastArrival, successes, blind + 1) : first;
        Map<KeyedQueues.KeyQueue<BatcherEntry>, RetryGroup> byLane = new HashMap<>();
        for (BatcherEntry entry : failed) {
            RetryGroup alternate = byLane.size() % 2 == 0 ? first : second;
            entry.retryGroup = byLane.computeIfAbsent(requireNonNull(entry.queue), unused -> alternate);
        }
    }
}
