package dev.weir.broker.fetch;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A worker's message to its coordinator.
 *
 * @param countedBytes what the worker holds, as counted against the fetch's minimum
 * @param results null while the worker goes on; otherwise it has returned, and rests until its next round
 * @param parked whether the worker had found too little and waited before it returned
 */
record WorkerReport(long round, long countedBytes, @Nullable List<PartitionResult> results, boolean parked) {
    /** Stands for the count when the fetch must be answered now, as after an error. */
    static final long ENOUGH = Integer.MAX_VALUE;

    void release() {
        if (results != null) {
            results.forEach(result -> result.records().release());
        }
    }
}
