package dev.weir.cluster.raft;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/** Whether a lane has begun to stop, and the answers that JRaft must get before it will. Safe to use from any thread. */
final class LaneShutdown {
    private final Set<Runnable> owed = new HashSet<>();
    private volatile boolean begun;

    boolean hasBegun() {
        return begun;
    }

    /** Returns false if it had begun already. */
    synchronized boolean begin() {
        boolean first = !begun;
        begun = true;
        List.copyOf(owed).forEach(Runnable::run);
        return first;
    }

    synchronized <T> CompletableFuture<T> completeOnStop(CompletableFuture<T> future, T value) {
        Runnable answer = () -> future.complete(value);
        owed.add(answer);
        if (begun) {
            answer.run();
        }
        return future.whenComplete((result, failure) -> forgetAnswer(answer));
    }

    private synchronized void forgetAnswer(Runnable answer) {
        owed.remove(answer);
    }
}
