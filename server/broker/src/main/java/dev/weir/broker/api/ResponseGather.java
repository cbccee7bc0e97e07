package dev.weir.broker.api;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Ends a request whose parts finish on other loops. Each part fills in its own piece of the response and then calls
 * {@link #partDone()}, which also makes its writes visible to the thread that finishes last.
 */
public final class ResponseGather {
    private final AtomicInteger unfinished = new AtomicInteger(1);
    private final Runnable whenAllDone;

    public ResponseGather(Runnable whenAllDone) {
        this.whenAllDone = whenAllDone;
    }

    public void addPart() {
        unfinished.incrementAndGet();
    }

    public void partDone() {
        if (unfinished.decrementAndGet() == 0) {
            whenAllDone.run();
        }
    }

    /** Says that no more parts will be added. */
    public void seal() {
        partDone();
    }
}
