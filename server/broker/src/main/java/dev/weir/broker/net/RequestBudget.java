package dev.weir.broker.net;

import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The bytes of the requests that one shard holds. When they run out, senders of large requests wait their turn. */
final class RequestBudget {
    private final long limitBytes;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private final Set<Runnable> waitingToGrow = new LinkedHashSet<>();
    private @Nullable Object overdrawer;
    private long heldBytes;

    RequestBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    boolean isExhausted() {
        return heldBytes >= limitBytes;
    }

    /**
     * Requests that have begun may grow until the shard holds twice its limit. Beyond that one at a time may, since none
     * would ever give its bytes back if none could finish.
     */
    @SuppressWarnings("ReferenceEquality")
    boolean mayGrow(Object request) {
        if (heldBytes < 2 * limitBytes) {
            return true;
        }
        if (overdrawer == null) {
            overdrawer = request;
        }
        return overdrawer == request;
    }

    @SuppressWarnings("ReferenceEquality")
    void releaseRequest(Object request, int bytes) {
        if (overdrawer == request) {
            overdrawer = null;
        }
        release(bytes);
    }

    void acquire(int bytes) {
        heldBytes += bytes;
    }

    void release(int bytes) {
        heldBytes -= bytes;
        if (overdrawer == null || heldBytes < 2 * limitBytes) {
            resumeAll(waitingToGrow);
        }
        if (!isExhausted()) {
            resumeAll(waiting);
        }
    }

    private static void resumeAll(Set<Runnable> waiters) {
        while (!waiters.isEmpty()) {
            Runnable next = waiters.iterator().next();
            waiters.remove(next);
            next.run();
        }
    }

    void whenAvailable(Runnable resume) {
        waiting.add(resume);
    }

    void whenMayGrow(Runnable resume) {
        waitingToGrow.add(resume);
    }

    void cancelWait(Runnable resume) {
        waitingToGrow.remove(resume);
        waiting.remove(resume);
    }
}
