package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.time.Duration;

/** Retries what a stage refuses. Once a limit is reached, that refusal and each later one go upstream. */
public record Retry(Flow flow, Stage next, Backoff backoff, int maxRetries, Duration maxElapsed) implements Stage {
    /** Limits of zero are no limits. */
    public static Retry forEver(Flow flow, Stage next) {
        return new Retry(flow, next, Backoff.STANDARD, 0, Duration.ZERO);
    }

    @Override
    public void accept(Parcel parcel) {
        next.accept(parcel.with(new Receipt() {
            private long firstRefusedAtNanos;
            private boolean wasRefused;

            @Override
            public void settled() {
                parcel.receipt().settled();
            }

            @Override
            public void refused(Refusal refusal) {
                long nowNanos = flow.timers().nowNanos();
                if (!wasRefused) {
                    wasRefused = true;
                    firstRefusedAtNanos = nowNanos;
                }
                if (isExhausted(refusal.attempts(), nowNanos - firstRefusedAtNanos)) {
                    parcel.receipt().refused(refusal);
                } else {
                    flow.retryLater(parcel.claim(), refusal, backoff);
                }
            }
        }));
    }

    private boolean isExhausted(int attempts, long elapsedNanos) {
        return (maxRetries > 0 && attempts > maxRetries)
                || (!maxElapsed.isZero() && elapsedNanos >= maxElapsed.toNanos());
    }
}
