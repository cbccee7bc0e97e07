package dev.weir.cluster.reads;

import dev.weir.broker.api.ResponseGather;
import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.NodeReport;
import dev.weir.log.lane.Lane;
import dev.weir.log.loop.Loop;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The leader's side of a lane's leases, for one term. Belongs to the lane's loop. */
final class LeaseGrantor {
    static final long LEASE_MILLIS = 1000;
    private static final long LEASE_NANOS = TimeUnit.MILLISECONDS.toNanos(LEASE_MILLIS);

    private final Lane lane;
    private final LeaderClient leaders;
    private final long beganNanos;
    private final Map<Integer, Long> grantedNanos = new TreeMap<>();
    private final Map<Integer, Long> offeredNanos = new HashMap<>();
    private volatile long lastGrantNanos;

    LeaseGrantor(Lane lane, LeaderClient leaders) {
        this.lane = lane;
        this.leaders = leaders;
        beganNanos = lane.loop().nowNanos();
        lastGrantNanos = beganNanos - LEASE_NANOS;
    }

    Loop loop() {
        return lane.loop();
    }

    boolean isFor(Lane other) {
        return lane.equals(other);
    }

    /** Callable from any thread. */
    boolean hasHolders() {
        return remainingNanos(lastGrantNanos) > 0;
    }

    private long remainingNanos(long sinceNanos) {
        return sinceNanos + LEASE_NANOS - loop().nowNanos();
    }

    private long appliedIndex() {
        return lane.replica().journalPosition().index().value();
    }

    /** The follower may use the lease once it has applied all that is applied here. */
    void grant(int node, CallHandler.Responder responder) {
        if (lane.mayAnswer()) {
            lastGrantNanos = loop().nowNanos();
            grantedNanos.put(node, lastGrantNanos);
            responder.reply(
                    FieldPayloads.write(out -> out.int32(lane.leaderEpoch()).int64(appliedIndex())));
        } else {
            responder.refuse("the node does not lead the lane");
        }
    }

    /** A client is sent only to a follower that holds a lease. One that could is asked to take one, and the leader serves meanwhile. */
    int preferredFor(String rack) {
        ClusterView view = leaders.view().get();
        int self = leaders.network().self();
        if (isIn(rack, self, view)) {
            return ReadReplicas.LEADER;
        }
        for (int node : view.lane(lane.id()).inSync()) {
            NodeReport report = view.report(node);
            if (isIn(rack, node, view) && report != null && report.phase() == NodeReport.Phase.UP) {
                if (isRecent(grantedNanos.get(node))) {
                    return node;
                }
                if (!isRecent(offeredNanos.get(node)) && lane.peersAreUpgraded()) {
                    offeredNanos.put(node, loop().nowNanos());
                    var unused = leaders.network()
                            .call(
                                    node,
                                    PeerCall.OFFER_READS,
                                    FieldPayloads.write(
                                            out -> out.int32(lane.id().number())),
                                    LEASE_MILLIS);
                }
                break;
            }
        }
        return ReadReplicas.LEADER;
    }

    private boolean isRecent(@Nullable Long nanos) {
        return nanos != null && remainingNanos(nanos) > LEASE_NANOS / 3;
    }

    private static boolean isIn(String rack, int node, ClusterView view) {
        NodeRecord member = view.layout().node(node);
        return member != null && rack.equals(member.rack());
    }

    /** A lease that is granted from now on needs no waiting for, since it demands what has been applied. */
    void whenFollowersKnow(Runnable action) {
        ResponseGather gather = new ResponseGather(action);
        long ofEarlierTerm = remainingNanos(beganNanos);
        if (ofEarlierTerm > 0 && leaders.view().get().layout().nodes().stream().anyMatch(node -> node.rack() != null)) {
            gather.addPart();
            loop().schedule(millisOf(ofEarlierTerm), gather::partDone);
        }
        grantedNanos.values().removeIf(nanos -> remainingNanos(nanos) <= 0);
        grantedNanos.forEach((node, nanos) -> {
            gather.addPart();
            CompletableFuture<Boolean> known = new CompletableFuture<>();
            var unused = known.thenRun(gather::partDone);
            loop().schedule(millisOf(remainingNanos(nanos)), () -> known.complete(true));
            PeerPayload request =
                    FieldPayloads.write(out -> out.int32(lane.id().number()).int64(appliedIndex()));
            var unusedCall = leaders.network()
                    .call(node, PeerCall.AWAIT_APPLIED, request, LEASE_MILLIS)
                    .thenRunAsync(() -> known.complete(true), loop());
        });
        gather.seal();
    }

    private static long millisOf(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(nanos) + 1;
    }
}
