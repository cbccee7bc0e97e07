package dev.weir.cli.terminal;

import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.LongSupplier;

/** Says on standard error how far long work has come. Short work, and a trickle, say nothing. */
public final class ProgressReporter {
    private static final long NOTE_EVERY_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Consumer<String> notes;
    private final LongSupplier clock;
    private final long leastStep;
    private final LongFunction<String> wording;
    private long done;
    private long doneAtNote;
    private long notedAtNanos;

    /** @param leastStep how much must be done between two notes */
    public ProgressReporter(Terminal terminal, long leastStep, LongFunction<String> wording) {
        this(terminal::note, System::nanoTime, leastStep, wording);
    }

    ProgressReporter(Consumer<String> notes, LongSupplier clock, long leastStep, LongFunction<String> wording) {
        this.notes = notes;
        this.clock = clock;
        this.leastStep = leastStep;
        this.wording = wording;
        notedAtNanos = clock.getAsLong();
    }

    public void add(long amount) {
        done += amount;
        if (done - doneAtNote < leastStep) {
            return;
        }
        long nowNanos = clock.getAsLong();
        if (nowNanos - notedAtNanos >= NOTE_EVERY_NANOS) {
            notes.accept(wording.apply(done));
            doneAtNote = done;
            notedAtNanos = nowNanos;
        }
    }
}
