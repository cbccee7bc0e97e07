package dev.weir.broker.net;

import java.util.LinkedHashSet;
import java.util.Set;

/** The bytes of the requests that one shard holds. When they run out, senders of large requests wait their turn. */
final class RequestBudget {
    private final long limitBytes;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private long heldBytes;

    RequestBudget(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    boolean isExhausted() {
        return heldBytes >= limitBytes;
    }

    /** May overdraw: a request that has begun must be able to finish, or none would ever give its bytes back. */
    void take(int bytes) {
        heldBytes += bytes;
    }

    void giveBack(int bytes) {
        heldBytes -= bytes;
        while (!waiting.isEmpty() && !isExhausted()) {
            Runnable next = waiting.iterator().next();
            waiting.remove(next);
            next.run();
        }
    }

    void whenAvailable(Runnable resume) {
        waiting.add(resume);
    }

    void forget(Runnable resume) {
        waiting.remove(resume);
    }
}
