package dev.weir.cluster.reads;

import dev.weir.broker.catalog.ReadReplicas;
import dev.weir.broker.stored.FieldReader;
import dev.weir.cluster.calls.LeaderClient;
import dev.weir.cluster.peer.CallHandler;
import dev.weir.cluster.peer.FieldPayloads;
import dev.weir.cluster.peer.PeerCall;
import dev.weir.cluster.peer.PeerPayload;
import dev.weir.log.LaneId;
import dev.weir.log.lane.Lane;
import dev.weir.log.lane.LaneReplica;
import dev.weir.log.loop.Loop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Both sides of the leases, for all the lanes of a node. */
public final class FollowerReads implements ReadReplicas {
    private final LeaderClient leaders;
    private final Map<LaneId, LeaseGrantor> grantors = new ConcurrentHashMap<>();
    private final Map<LaneId, LeaseHolder> holders = new ConcurrentHashMap<>();

    public FollowerReads(LeaderClient leaders) {
        this.leaders = leaders;
        serve(
                PeerCall.READ_LEASE,
                grantors,
                LeaseGrantor::loop,
                (grantor, caller, in, responder) -> grantor.grant(caller, responder));
        serve(PeerCall.OFFER_READS, holders, LeaseHolder::loop, (holder, caller, in, responder) -> {
            holder.begin();
            responder.reply(PeerPayload.EMPTY);
        });
        serve(
                PeerCall.AWAIT_APPLIED,
                holders,
                LeaseHolder::loop,
                (holder, caller, in, responder) ->
                        holder.whenApplied(in.int64(), () -> responder.reply(PeerPayload.EMPTY)));
    }

    private interface Step<T> {
        void run(T side, int caller, FieldReader request, CallHandler.Responder responder);
    }

    private <T> void serve(PeerCall call, Map<LaneId, T> sides, Function<T, Loop> loopOf, Step<T> step) {
        leaders.network().serve(call, (caller, request, responder) -> {
            FieldReader in = FieldPayloads.read(request);
            T side = sides.get(new LaneId(in.int32()));
            if (side == null) {
                responder.refuse("the node has no such part in the lane");
            } else {
                loopOf.apply(side).execute(() -> step.run(side, caller, in, responder));
            }
        });
    }

    /** Call it on the lane's loop, as the next two. */
    public void opened(LaneId lane, LaneReplica replica) {
        holders.values().removeIf(LeaseHolder::hasStopped);
        holders.put(lane, new LeaseHolder(lane, replica, leaders));
    }

    public void becameLeader(Lane lane) {
        grantors.put(lane.id(), new LeaseGrantor(lane, leaders));
    }

    public void resigned(Lane lane) {
        grantors.computeIfPresent(lane.id(), (id, grantor) -> grantor.isFor(lane) ? null : grantor);
    }

    /** Whether followers serve the lane, and so must hear of each commit at once. Callable from any thread. */
    public boolean hasReaders(LaneId lane) {
        LeaseGrantor grantor = grantors.get(lane);
        return grantor != null && grantor.hasHolders();
    }

    @Override
    public @Nullable Lane followed(LaneId lane) {
        LeaseHolder holder = holders.get(lane);
        return holder == null ? null : holder.served();
    }

    @Override
    public int preferredFor(Lane lane, String rack) {
        LeaseGrantor grantor = grantors.get(lane.id());
        return grantor == null ? LEADER : grantor.preferredFor(rack);
    }

    @Override
    public void whenFollowersKnow(Lane led, Runnable action) {
        LeaseGrantor grantor = grantors.get(led.id());
        if (grantor != null && grantor.isFor(led)) {
            grantor.whenFollowersKnow(action);
        } else {
            // The term has ended, and with it all knowledge of who holds a lease.
            led.loop().schedule(LeaseGrantor.LEASE_MILLIS, action);
        }
    }
}
