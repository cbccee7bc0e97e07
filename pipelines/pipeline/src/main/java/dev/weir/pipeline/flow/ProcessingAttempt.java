package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.api.Processor;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * One run of processors on a batch. A processor finds it through its thread, to learn whether what it passes on gets
 * written, and to account for what it expands.
 */
public final class ProcessingAttempt {
    /** Other runs have expanded so much that this one has to be repeated by itself. */
    public static final class OutOfSharedMemory extends InterruptedException {
        private static final long serialVersionUID = 1;
    }

    private static final ThreadLocal<@Nullable ProcessingAttempt> CURRENT = new ThreadLocal<>();

    private final @Nullable ProcessingAttempt parent;
    /** The outermost run, whose lock guards the counts of all its parts. */
    private final ProcessingAttempt whole;

    private final ByteBudget expansions;
    private final Queue<CompletableFuture<Boolean>> originals = new ArrayDeque<>(0);
    private @Nullable CompletableFuture<Boolean> written;
    private @Nullable Boolean outcome;
    private long expandedBytes;

    /** {@code expansions} is shared by the runs that go on at the same time */
    public ProcessingAttempt(ByteBudget expansions) {
        this(null, expansions);
    }

    private ProcessingAttempt(@Nullable ProcessingAttempt parent, ByteBudget expansions) {
        this.parent = parent;
        this.whole = parent == null ? this : parent.whole;
        this.expansions = expansions;
    }

    /** A processor that is called outside a pipeline gets one that counts as written already. */
    public static ProcessingAttempt current() {
        ProcessingAttempt current = CURRENT.get();
        if (current == null) {
            current = new ProcessingAttempt(new ByteBudget(Runtime.getRuntime().maxMemory() / 8));
            current.conclude(true);
        }
        return current;
    }

    public interface Work<T> {
        T run() throws InterruptedException;
    }

    public List<List<Message>> run(Processor processor, List<Message> batch) throws InterruptedException {
        return call(() -> processor.process(batch));
    }

    public <T> T call(Work<T> work) throws InterruptedException {
        ProcessingAttempt outer = CURRENT.get();
        CURRENT.set(this);
        try {
            return work.run();
        } finally {
            CURRENT.set(outer);
        }
    }

    /** A part of this run that can be undone by itself, and otherwise shares its outcome. Parts may run on threads of their own. */
    public ProcessingAttempt nested() {
        return new ProcessingAttempt(this, expansions);
    }

    /** Completes with false as soon as the results are given up, which is before their source is processed again. */
    @SuppressWarnings("FutureReturnValueIgnored") // Neither future fails.
    public synchronized CompletableFuture<Boolean> written() {
        if (written == null) {
            written = new CompletableFuture<>();
            if (outcome != null) {
                written.complete(outcome);
            } else if (parent != null) {
                parent.written().thenAccept(this::conclude);
            }
        }
        return written;
    }

    /** For a duplicate that is dropped: its sender must not hear of success unless the original gets written. */
    public void dependOn(CompletableFuture<Boolean> original) {
        synchronized (whole) {
            whole.originals.add(original);
        }
    }

    public Collection<CompletableFuture<Boolean>> originals() {
        return originals;
    }

    /** Whether anything depends on what becomes of the results. */
    public synchronized boolean isFollowed() {
        return written != null || !originals.isEmpty();
    }

    /** Any thread may call it, and the first call decides. */
    public void conclude(boolean wasWritten) {
        CompletableFuture<Boolean> waiting;
        synchronized (this) {
            if (outcome != null) {
                return;
            }
            outcome = wasWritten;
            waiting = written;
        }
        if (waiting != null) {
            waiting.complete(wasWritten);
        }
    }

    /**
     * Call while messages grow, so that small ones cannot exhaust memory. A negative amount gives bytes back.
     *
     * @throws IOException if this run alone is too large
     */
    public void expand(long bytes) throws IOException, OutOfSharedMemory {
        synchronized (whole) {
            if (whole.expandedBytes + bytes > expansions.limit()) {
                throw new IOException(
                        "the batch expands to more than " + expansions.limit() + " bytes; raise pipeline.max_bytes");
            }
            settleAt(expandedBytes + bytes);
        }
        if (bytes > 0 && expansions.used() > expansions.limit()) {
            throw new OutOfSharedMemory();
        }
    }

    /** By this run and its parts. */
    public long expandedBytes() {
        return expandedBytes;
    }

    /** Replaces what the run has accounted for. */
    public void settleAt(long bytes) {
        long change = bytes - expandedBytes;
        if (change != 0) {
            synchronized (whole) {
                for (ProcessingAttempt run = this; run != null; run = run.parent) {
                    run.expandedBytes += change;
                }
            }
            expansions.add(change);
        }
    }
}
