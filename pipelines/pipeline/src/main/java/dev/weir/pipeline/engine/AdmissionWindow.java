package dev.weir.pipeline.engine;

import dev.weir.pipeline.api.InputPolicy;

/**
 * How much of one partition is let in at a time.
 *
 * @param unacknowledged records that have been admitted and not acknowledged
 * @param processing batches among the processors. It is the narrower limit where the other was widened for batching.
 * @param readAhead records that the input may have sent and that wait to be admitted
 * @param widens whether all three grow while records pass quickly
 */
public record AdmissionWindow(long unacknowledged, int processing, int readAhead, boolean widens) {
    private static final int CHECKPOINTED_READ_AHEAD = 4096;
    /** Small, because an input that cannot read again must get all of it written before it stops. */
    private static final int PLAIN_READ_AHEAD = 32;

    /**
     * The window that keeps the processors busy and lets batches fill.
     *
     * @param forBatches how many records the outputs' batch policies need
     * @param writes how many writes can be in flight
     */
    public static AdmissionWindow of(InputPolicy policy, int threads, long forBatches, int writes) {
        int busyProcessors = Math.max(32, 4 * threads);
        if (policy.isCheckpointed()) {
            int limit = policy.checkpointLimit();
            return new AdmissionWindow(
                    Math.max(limit, forBatches), Math.max(limit, busyProcessors), CHECKPOINTED_READ_AHEAD, false);
        }
        // A sender that waits for its answer can withdraw only what the input has not yet handed over.
        boolean widens = policy.isFinite() || policy.replaysNacks();
        return new AdmissionWindow(forBatches + busyProcessors + writes, busyProcessors, PLAIN_READ_AHEAD, widens);
    }
}
