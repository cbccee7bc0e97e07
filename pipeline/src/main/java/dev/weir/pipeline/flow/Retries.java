package dev.weir.pipeline.flow;

import dev.weir.pipeline.schema.Redactor;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Refusals that are waiting out their backoff. */
final class Retries implements Holder {
    private final class Waiting {
        final Claim claim;
        final Refusal refusal;
        final Timers.Timer timer;

        Waiting(Claim claim, Refusal refusal, long delayNanos) {
            this.claim = claim;
            this.refusal = refusal;
            this.timer = timers.after(delayNanos, () -> {
                leave();
                refusal.retry();
            });
        }

        void leave() {
            timer.cancel();
            waiting.remove(this);
            claim.writing(-1);
        }
    }

    private final Timers timers;
    private final Redactor redactor;
    private final Set<Waiting> waiting = new LinkedHashSet<>();

    Retries(Timers timers, Redactor redactor) {
        this.timers = timers;
        this.redactor = redactor;
    }

    void add(Claim claim, Refusal refusal, Backoff backoff) {
        if (claim.isCancelled()) {
            claim.forfeit();
            refusal.abandon();
        } else {
            claim.writing(1);
            waiting.add(new Waiting(claim, refusal, backoff.nanosAfter(refusal.attempts())));
        }
    }

    @Override
    public void purge() {
        for (Waiting next : List.copyOf(waiting)) {
            if (next.claim.isCancelled()) {
                next.leave();
                next.claim.forfeit();
                next.refusal.abandon();
            }
        }
    }

    @Override
    public Optional<String> waitingFor() {
        return waiting.stream()
                .map(next -> next.refusal)
                .max(Comparator.comparingInt(Refusal::attempts))
                .map(worst ->
                        "a retry after %d failures: %s".formatted(worst.attempts(), redactor.describe(worst.cause())));
    }
}
