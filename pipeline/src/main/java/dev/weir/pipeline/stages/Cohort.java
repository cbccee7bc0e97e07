package dev.weir.pipeline.stages;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Entries that failed as a whole batch, and are retried without newcomers. A cohort that keeps failing is halved by key,
 * so that one message which spoils every batch ends up holding back only its own key.
 */
final class Cohort {
    private static final int FAILURES_BEFORE_HALVING = 3;
    /** While nothing at all succeeds the output is probably down, and more halving would only multiply the attempts. */
    private static final int MOST_BLIND_HALVINGS = 2;

    final long lastArrival;
    private final long successesWhenFormed;
    private final int blindHalvings;

    private Cohort(long lastArrival, long successesWhenFormed, int blindHalvings) {
        this.lastArrival = lastArrival;
        this.successesWhenFormed = successesWhenFormed;
        this.blindHalvings = blindHalvings;
    }

    /** {@code successes} is how many writes the output has accepted so far */
    static void regroup(List<Entry> failed, long successes) {
        Cohort old = failed.get(0).cohort;
        long lastArrival = failed.get(failed.size() - 1).arrival;
        int blind = old == null || successes > old.successesWhenFormed ? 0 : old.blindHalvings;
        boolean halve = failed.get(0).failures + 1 >= FAILURES_BEFORE_HALVING && blind < MOST_BLIND_HALVINGS;
        Cohort first = new Cohort(lastArrival, successes, halve ? blind + 1 : blind);
        Cohort second = halve ? new Cohort(lastArrival, successes, blind + 1) : first;
        Map<KeyedQueues.Lane<Entry>, Cohort> byLane = new HashMap<>();
        for (Entry entry : failed) {
            Cohort alternate = byLane.size() % 2 == 0 ? first : second;
            entry.cohort = byLane.computeIfAbsent(requireNonNull(entry.lane), unused -> alternate);
        }
    }
}
