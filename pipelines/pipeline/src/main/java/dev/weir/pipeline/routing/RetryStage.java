package dev.weir.pipeline.routing;

import dev.weir.pipeline.flow.AckHandler;
import dev.weir.pipeline.flow.Backoff;
import dev.weir.pipeline.flow.FailedMessageException;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.Nack;
import dev.weir.pipeline.flow.OutputDownException;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.StageScheduler;
import java.time.Duration;

/** Retries what a stage refuses. Once a limit is reached, that refusal and each later one go upstream. */
public final class RetryStage implements Stage {
    private final StageScheduler scheduler;
    private final Stage next;
    private final Backoff backoff;
    private final int maxRetries;
    private final Duration maxElapsed;

    /** Whether retries have run out since the last write that needed none. */
    private boolean inVain;

    /** Limits of zero are no limits. */
    public RetryStage(StageScheduler scheduler, Stage next, Backoff backoff, int maxRetries, Duration maxElapsed) {
        this.scheduler = scheduler;
        this.next = next;
        this.backoff = backoff;
        this.maxRetries = maxRetries;
        this.maxElapsed = maxElapsed;
    }

    public static RetryStage forEver(StageScheduler scheduler, Stage next) {
        return new RetryStage(scheduler, next, Backoff.STANDARD, 0, Duration.ZERO);
    }

    @Override
    public void accept(KeyedBatch keyed) {
        next.accept(keyed.with(new AckHandler() {
            private long firstRefusedAtNanos;
            private boolean wasRefused;

            @Override
            public void settled() {
                inVain &= wasRefused;
                keyed.acks().settled();
            }

            @Override
            public void refused(Nack nack) {
                long nowNanos = scheduler.timers().nowNanos();
                if (!wasRefused) {
                    wasRefused = true;
                    firstRefusedAtNanos = nowNanos;
                }
                boolean exhausted = isExhausted(nack.attempts(), nowNanos - firstRefusedAtNanos);
                inVain |= exhausted;
                if (exhausted
                        || nack.cause() instanceof FailedMessageException
                        || (inVain && nack.cause() instanceof OutputDownException)) {
                    keyed.acks().refused(nack);
                } else {
                    scheduler.retryLater(keyed.sources(), nack, backoff);
                }
            }
        }));
    }

    private boolean isExhausted(int attempts, long elapsedNanos) {
        return (maxRetries > 0 && attempts > maxRetries)
                || (!maxElapsed.isZero() && elapsedNanos >= maxElapsed.toNanos());
    }
}
