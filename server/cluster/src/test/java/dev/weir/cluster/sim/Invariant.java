package dev.weir.cluster.sim;

import java.util.function.Supplier;

/** What must hold whatever the seed. {@link SafetyChecks} looks at the first four after every step. */
enum Invariant {

    /** No two replicas of a lane may answer reads from memory at the same moment. */
    ONE_LEASE_HOLDER,
    /** Whoever may answer for a lane has applied every write that was acknowledged. */
    NO_ACKNOWLEDGED_WRITE_LOST,
    /** No move takes away the files of a majority of the voters that a lane's latest commit names. */
    QUORUM_KEPT,
    /** Nothing logs an error, which is what becomes of an exception on a loop. */
    NO_ERROR_LOGGED,
    ONLY_REMOVED_NODES_STOP,
    /** Whichever lane serves a partition has its acknowledged records, deletes and producers. */
    MOVES_LOSE_NOTHING,
    EPOCHS_NEVER_FALL,
    /** A call to a node that stays alive ends once, and in bounded time. */
    EVERY_CALL_ENDS,
    /** Once the faults stop, every order is taken and carried out, and the cluster is healthy. */
    CONVERGES;

    void require(boolean holds, Supplier<String> finding) {
        if (!holds) {
            throw new AssertionError(this + ": " + finding.get());
        }
    }
}
