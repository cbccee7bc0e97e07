package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.Flow;
import dev.weir.pipeline.flow.OutputDownException;
import dev.weir.pipeline.flow.Parcel;
import dev.weir.pipeline.flow.Receipt;
import dev.weir.pipeline.flow.Refusal;
import dev.weir.pipeline.flow.Stage;
import java.time.Duration;

/** Retries what a stage refuses. Once a limit is reached, that refusal and each later one go upstream. */
public final class Retry implements Stage {
    private final Flow flow;
    private final Stage next;
    private final Backoff backoff;
    private final int maxRetries;
    private final Duration maxElapsed;

    /** Whether retries have run out since the last write that needed none. */
    private boolean inVain;

    /** Limits of zero are no limits. */
    public Retry(Flow flow, Stage next, Backoff backoff, int maxRetries, Duration maxElapsed) {
        this.flow = flow;
        this.next = next;
        this.backoff = backoff;
        this.maxRetries = maxRetries;
        this.maxElapsed = maxElapsed;
    }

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
                inVain &= wasRefused;
                parcel.receipt().settled();
            }

            @Override
            public void refused(Refusal refusal) {
                long nowNanos = flow.timers().nowNanos();
                if (!wasRefused) {
                    wasRefused = true;
                    firstRefusedAtNanos = nowNanos;
                }
                boolean exhausted = isExhausted(refusal.attempts(), nowNanos - firstRefusedAtNanos);
                inVain |= exhausted;
                if (exhausted
                        || refusal.cause() instanceof FailedMessageException
                        || (inVain && refusal.cause() instanceof OutputDownException)) {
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
