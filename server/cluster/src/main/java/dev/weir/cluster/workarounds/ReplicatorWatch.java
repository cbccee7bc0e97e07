package dev.weir.cluster.workarounds;

import dev.weir.log.RaftVoter;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Notices that JRaft has stopped sending to a follower, which would last for the rest of the term. Its replicator stops
 * when a mismatch is answered after it has offered a snapshot, and other races cost it its heartbeat timer. Safe to use
 * from any thread.
 */
public final class ReplicatorWatch {
    /** Time alone would take a pause of this process for a stall. */
    private static final int MIN_SILENT_CHECKS = 5;

    private final long patienceNanos;
    private final Map<RaftVoter, Traffic> traffic = new HashMap<>();
    private long latestTerm;

    public ReplicatorWatch(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    /** That of an earlier term counts for nothing. */
    public synchronized Traffic trafficTo(RaftVoter member, long term) {
        if (term > latestTerm) {
            latestTerm = term;
            traffic.clear();
        }
        return term < latestTerm ? new Traffic() : traffic.computeIfAbsent(member, unused -> new Traffic());
    }

    /** Call it at intervals while this member leads, with the followers that are connected. */
    public synchronized @Nullable RaftVoter findStalled(
            long term, Collection<RaftVoter> followers, Predicate<RaftVoter> isBehind, long nowNanos) {
        traffic.forEach((member, known) -> {
            if (!followers.contains(member)) {
                known.resetSilence();
            }
        });
        RaftVoter stalled = null;
        for (RaftVoter member : followers) {
            if (trafficTo(member, term).hasStalled(isBehind.test(member), nowNanos)) {
                stalled = member;
            }
        }
        return stalled;
    }

    /** What goes to one follower in one term. Work is entries, a probe or a snapshot. */
    public final class Traffic {
        private boolean hadHeartbeat;
        private boolean hadWork;
        private int unfinished;
        private int silentChecks;
        private long silentSinceNanos;

        public synchronized void heartbeatSent() {
            hadHeartbeat = true;
        }

        public synchronized void workSent() {
            unfinished++;
        }

        /** However it has ended. */
        public synchronized void workEnded() {
            unfinished--;
            hadWork = true;
        }

        private synchronized void resetSilence() {
            hadHeartbeat = false;
            hadWork = false;
            silentChecks = 0;
        }

        private synchronized boolean hasStalled(boolean behind, long nowNanos) {
            if (hadHeartbeat && (hadWork || unfinished > 0 || !behind)) {
                resetSilence();
            } else if (silentChecks++ == 0) {
                silentSinceNanos = nowNanos;
            } else if (silentChecks >= MIN_SILENT_CHECKS && nowNanos - silentSinceNanos >= patienceNanos) {
                resetSilence();
                return true;
            }
            return false;
        }
    }
}
