package dev.weir.cluster.raft;

import dev.weir.log.Member;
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
final class Replicators {
    /** Time alone would take a pause of this process for a stall. */
    private static final int MIN_SILENT_CHECKS = 5;

    private final long patienceNanos;
    private final Map<Member, Traffic> traffic = new HashMap<>();

    Replicators(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    synchronized void heartbeatSent(Member member) {
        trafficTo(member).hadHeartbeat = true;
    }

    /** For entries, a probe or a snapshot. */
    synchronized void workSent(Member member) {
        trafficTo(member).unfinished++;
    }

    /** However it has ended. */
    synchronized void workEnded(Member member) {
        Traffic known = trafficTo(member);
        known.unfinished--;
        known.hadWork = true;
    }

    private Traffic trafficTo(Member member) {
        return traffic.computeIfAbsent(member, unused -> new Traffic());
    }

    /** Call it at intervals, with the followers that are connected, or with none if this member does not lead. */
    synchronized @Nullable Member findStalled(Collection<Member> followers, Predicate<Member> isBehind, long nowNanos) {
        traffic.entrySet().removeIf(each -> !followers.contains(each.getKey()) && each.getValue().unfinished == 0);
        Member stalled = null;
        for (Member member : followers) {
            Traffic known = trafficTo(member);
            if (known.hadHeartbeat && (known.hadWork || known.unfinished > 0 || !isBehind.test(member))) {
                known.silentChecks = 0;
            } else if (known.silentChecks++ == 0) {
                known.silentSinceNanos = nowNanos;
            } else if (known.silentChecks >= MIN_SILENT_CHECKS && nowNanos - known.silentSinceNanos >= patienceNanos) {
                known.silentChecks = 0;
                stalled = member;
            }
            known.hadHeartbeat = false;
            known.hadWork = false;
        }
        return stalled;
    }

    private static final class Traffic {
        boolean hadHeartbeat;
        boolean hadWork;
        int unfinished;
        int silentChecks;
        long silentSinceNanos;
    }
}
