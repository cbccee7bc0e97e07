package dev.weir.broker.group;

import static dev.weir.log.Invariants.invariant;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Lets a removal have its group to itself. Otherwise it would be planned without the commits in flight, and would
 * either leave them behind or wipe them out after they were acknowledged. A transaction's marker needs the same
 * when those commits are for its partitions.
 */
final class RemovalGate {
    private int writesInFlight;
    private boolean closed;
    private @Nullable Runnable waitingRemoval;
    /** Bounded by the requests that connections may have in flight. */
    private List<Runnable> deferred = new ArrayList<>();

    boolean isClosed() {
        return closed;
    }

    boolean isIdle() {
        return !closed && writesInFlight == 0;
    }

    void writeStarted() {
        writesInFlight++;
    }

    void writeEnded() {
        writesInFlight--;
        startRemovalIfQuiet();
    }

    void closeThen(Runnable removal) {
        invariant(!closed, "two removals overlap in one group");
        closed = true;
        waitingRemoval = removal;
        startRemovalIfQuiet();
    }

    void defer(Runnable request) {
        deferred.add(request);
    }

    void open() {
        closed = false;
        List<Runnable> released = deferred;
        deferred = new ArrayList<>();
        released.forEach(Runnable::run);
    }

    private void startRemovalIfQuiet() {
        Runnable removal = waitingRemoval;
        if (removal != null && writesInFlight == 0) {
            waitingRemoval = null;
            removal.run();
        }
    }
}
