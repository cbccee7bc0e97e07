package dev.weir.cluster.raft;

import dev.weir.log.RaftVoter;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How far each other member has come, as its leader has seen in this term. Safe to use from any thread. */
final class FollowerProgress {
    private final long patienceNanos;
    private final Map<RaftVoter, Progress> progress = new HashMap<>();
    private long term;

    /** Keeping up means having what the leader had between one and two ticks ago. */
    private long target = Long.MAX_VALUE;

    private long nextTarget;

    /** The first answer of the term, which stands in for a member that has given none. */
    private long firstIndex;

    private long firstNanos;

    FollowerProgress(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized void recordStored(RaftVoter member, long inTerm, long index, long committedIndex, long nowNanos) {
        if (inTerm > term) {
            term = inTerm;
            progress.clear();
            target = Long.MAX_VALUE;
            nextTarget = committedIndex;
            firstIndex = index;
            firstNanos = nowNanos;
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

    /** For a member that has not answered in this term, this is the least that it lacks. Null until any has answered. */
    synchronized @Nullable Position positionOf(RaftVoter member, long inTerm, long nowNanos) {
        if (inTerm != term) {
            return null;
        }
        Progress known = progress.get(member);
        long inSyncAtNanos =
                known == null || known.inSyncUntilNanos == 0 ? firstNanos : known.inSyncUntilNanos - patienceNanos;
        return new Position(
                known == null ? firstIndex : known.index, isInSync(member, nowNanos) ? 0 : nowNanos - inSyncAtNanos);
    }

    record Position(long index, long outOfSyncNanos) {}

    private static final class Progress {
        long index;
        long inSyncUntilNanos;
    }
}
