package dev.weir.pipeline.assembly;

import dev.weir.pipeline.api.BatchPolicy;
import dev.weir.pipeline.api.InputPolicy;
import dev.weir.pipeline.api.Ordering;
import dev.weir.pipeline.api.OutputPolicy;
import dev.weir.pipeline.engine.AdmissionWindow;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** What the batch policies and outputs of a pipeline need of its inputs' windows. */
final class WindowDemand {
    /** Only the byte budget limits the window. */
    private static final long UNLIMITED = Integer.MAX_VALUE;

    private long ifOrderedByPartition;
    private long otherwise;
    private int writes;
    private boolean inputOrder;
    private Duration longestPeriod = Duration.ZERO;

    void addOutput(OutputPolicy policy) {
        writes += policy.maxInFlight();
        inputOrder |= policy.wantsInputOrder();
    }

    boolean wantsInputOrder() {
        return inputOrder;
    }

    /** A partition must be able to fill one batch while as many as its order allows are in flight. */
    void addBatches(BatchPolicy policy, int maxInFlight) {
        addPeriod(policy);
        if (!policy.isNone()) {
            long count = policy.count() == 0 ? UNLIMITED : policy.count();
            ifOrderedByPartition += 2 * count;
            otherwise += (policy.waits() ? maxInFlight + 1L : 2) * count;
        }
    }

    void addPeriod(BatchPolicy policy) {
        addWait(policy.period().orElse(Duration.ZERO));
    }

    /** A buffer holds as much as the byte budget allows, for up to this long. */
    void addBuffer(Duration wait) {
        ifOrderedByPartition += UNLIMITED;
        otherwise += UNLIMITED;
        addWait(wait);
    }

    private void addWait(Duration wait) {
        longestPeriod = Collections.max(List.of(longestPeriod, wait));
    }

    AdmissionWindow windowFor(InputPolicy policy, Ordering ordering, int threads) {
        return AdmissionWindow.of(
                policy, threads, ordering == Ordering.PARTITION ? ifOrderedByPartition : otherwise, writes);
    }

    Duration longestPeriod() {
        return longestPeriod;
    }
}
