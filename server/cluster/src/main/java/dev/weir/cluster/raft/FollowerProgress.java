package dev.weir.cluster.raft;

import dev.weir.log.RaftVoter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** How far each other member has come, as its leader has seen in this term. Safe to use from any thread. */
final class FollowerProgress {
    private final long patienceNanos;
    private final Map<RaftVoter, Progress> progress = new HashMap<>();
    private long term;

    /** Keeping up means having what the leader had between one and two ticks ago. */
    private long target = Long.MAX_VALUE;

    private long nextTarget;

    FollowerProgress(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized void recordStored(RaftVoter member, long inTerm, long index, long committedIndex, long nowNanos) {
        if (inTerm > term) {
            term = inTerm;
            progress.clear();
            target = Long.MAX_VALUE;
            nextTarget = committedIndex;
        }
        if (inTerm == term) {
            Progress known = progress.computeIfAbsent(member, unused -> new Progress());
            known.index = Math.max(known.index, index);
            if (known.index >= Math.min(target, committedIndex)) {
                known.inSyncUntilNanos = nowNanos + patienceNanos;
            }
        }
    }

    synchronized void tick(long lastIndex) {
        target = nextTarget;
        nextTarget = lastIndex;
    }

    synchronized long indexOf(RaftVoter member) {
        Progress known = progress.get(member);
        return known == null ? 0 : known.index;
    }

    synchronized boolean isInSync(RaftVoter member, long nowNanos) {
        Progress known = progress.get(member);
        return known != null && nowNanos < known.inSyncUntilNanos;
    }

    private static final class Progress {
        long index;
        long inSyncUntilNanos;
    }
}
