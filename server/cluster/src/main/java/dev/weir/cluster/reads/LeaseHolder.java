package dev.weir.cluster.reads;

import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A follower's side of a lane's lease. It renews the lease for as long as fetches use it. Belongs to the lane's loop. */
final class LeaseHolder {
    private static final long RENEW_MILLIS = LeaseGrantor.LEASE_MILLIS / 4;

    /** Counted from before the request, and short of the leader's count, since clocks do not run quite alike. */
    private static final long TRUSTED_NANOS = TimeUnit.MILLISECONDS.toNanos(LeaseGrantor.LEASE_MILLIS) / 10 * 9;

    private static final long IDLE_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final LaneId id;
    private final LaneReplica replica;
    private final LeaderClient leaders;
    private volatile @Nullable Lane served;
    private volatile long validUntilNanos;
    private volatile long usedNanos;
    private boolean renewing;

    LeaseHolder(LaneId id, LaneReplica replica, LeaderClient leaders) {
        this.id = id;
        this.replica = replica;
        this.leaders = leaders;
        validUntilNanos = loop().nowNanos();
    }

    Loop loop() {
        return replica.loop();
    }

    boolean hasStopped() {
        return !replica.isOnline();
    }

    /** Callable from any thread. */
    @Nullable
    Lane served() {
        Lane lane = served;
        return lane != null && lane.isOnline() ? lane : null;
    }

    void whenApplied(long index, Runnable action) {
        replica.whenApplied(index, action);
    }

    void begin() {
        usedNanos = loop().nowNanos();
        if (!renewing) {
            renew();
        }
    }

    private boolean isValid() {
        return validUntilNanos - loop().nowNanos() > 0;
    }

    private boolean use() {
        usedNanos = loop().nowNanos();
        return isValid();
    }

    private void renew() {
        long sentNanos = loop().nowNanos();
        ClusterView view = leaders.view().get();
        ClusterView.Leader leader = view.leader(id);
        NodeReport own = view.report(leaders.network().self());
        renewing = replica.isOnline()
                && sentNanos - usedNanos < IDLE_NANOS
                && leader != null
                && own != null
                && leader.node() != own.node()
                && own.phase() == NodeReport.Phase.UP;
        if (!renewing || !isValid()) {
            // This wakes the fetches that wait, and their clients go back to the leader.
            end();
        }
        if (renewing && leader != null) {
            loop().schedule(RENEW_MILLIS, this::renew);
            var unused = leaders.network()
                    .call(
                            leader.node(),
                            PeerCall.READ_LEASE,
                            FieldPayloads.write(out -> out.int32(id.number())),
                            LeaseGrantor.LEASE_MILLIS)
                    .thenAcceptAsync(
                            answer -> {
                                FieldReader in = FieldPayloads.read(answer);
                                int term = in.int32();
                                replica.whenApplied(in.int64(), () -> extend(term, sentNanos + TRUSTED_NANOS));
                            },
                            loop());
        }
    }

    private void extend(int term, long untilNanos) {
        Lane lane = served();
        if (!renewing || untilNanos - validUntilNanos <= 0 || (lane != null && lane.leaderEpoch() > term)) {
            return;
        }
        validUntilNanos = untilNanos;
        if (lane == null || lane.leaderEpoch() < term) {
            end();
            served = replica.follow(term, this::use);
        }
    }

    private void end() {
        Optional.ofNullable(served).ifPresent(Lane::resign);
        served = null;
    }
}
