package dev.weir.pipeline.flow;

import dev.weir.pipeline.schema.Redactor;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Refusals that are waiting out their backoff. */
final class RetryQueue implements BufferingStage {
    private final class Waiting {
        final SourceRecords sources;
        final Nack nack;
        final Timers.Timer timer;

        Waiting(SourceRecords sources, Nack nack, long delayNanos) {
            this.sources = sources;
            this.nack = nack;
            this.timer = timers.after(delayNanos, () -> {
                leave();
                nack.retry();
            });
        }

        void leave() {
            timer.cancel();
            waiting.remove(this);
            sources.writing(-1);
        }
    }

    private final Timers timers;
    private final Redactor redactor;
    private final Set<Waiting> waiting = new LinkedHashSet<>();

    RetryQueue(Timers timers, Redactor redactor) {
        this.timers = timers;
        this.redactor = redactor;
    }

    void add(SourceRecords sources, Nack nack, Backoff backoff) {
        if (sources.isCancelled()) {
            sources.forfeit();
            nack.abandon();
        } else {
            sources.writing(1);
            waiting.add(new Waiting(sources, nack, backoff.nanosAfter(nack.attempts())));
        }
    }

    @Override
    public void purge() {
        for (Waiting next : List.copyOf(waiting)) {
            if (next.sources.isCancelled()) {
                next.leave();
                next.sources.forfeit();
                next.nack.abandon();
            }
        }
    }

    @Override
    public Optional<String> waitingFor() {
        return waiting.stream()
                .map(next -> next.nack)
                .max(Comparator.comparingInt(Nack::attempts))
                .map(worst ->
                        "a retry after %d failures: %s".formatted(worst.attempts(), redactor.describe(worst.cause())));
    }
}
