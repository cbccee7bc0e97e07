package dev.weir.cluster.raft;

import dev.weir.log.Member;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** How far each other member has come, as its leader has seen in this term. Safe to use from any thread. */
final class Followers {
    private final long patienceNanos;
    private final Map<Member, Progress> progress = new HashMap<>();
    private long term;

    /** Keeping up means having what the leader had between one and two ticks ago. */
    private long target = Long.MAX_VALUE;

    private long nextTarget;

    Followers(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized void stored(Member member, long inTerm, long index, long committedIndex, long nowNanos) {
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

    synchronized long indexOf(Member member) {
        Progress known = progress.get(member);
        return known == null ? 0 : known.index;
    }

    synchronized boolean isInSync(Member member, long nowNanos) {
        Progress known = progress.get(member);
        return known != null && nowNanos < known.inSyncUntilNanos;
    }

    private static final class Progress {
        long index;
        long inSyncUntilNanos;
    }
}
