package dev.weir.cluster.view;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.raft.Replica;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Whether this node has caught up since its start, so that another may be stopped. Once it has, that stays so: a node that
 * turned unready with each fault of another would be taken out of service just when it is needed.
 */
public final class Readiness {
    private static final int LANES_NAMED = 3;

    private final int self;
    private volatile Optional<String> obstacle = Optional.of("The node has not joined its cluster yet");

    public Readiness(int self) {
        this.self = self;
    }

    /** Callable from any thread. */
    public Optional<String> whyNotCaughtUp() {
        return obstacle;
    }

    /** Call it on one thread, and only with a layout that is up to date. */
    public void check(ClusterView view, List<Replica> working) {
        if (obstacle.isEmpty() || view.layout().node(self) == null) {
            return;
        }
        Map<LaneId, Replica> replicas = working.stream().collect(Collectors.toMap(Replica::id, replica -> replica));
        List<String> waits = view.layout().lanes().stream()
                .filter(lane -> view.lane(lane.id()).replicas().contains(self) && !isBeyondCatchingUp(lane, view))
                .flatMap(lane ->
                        waitOf(replicas.get(lane.id()), lane.id(), view).map(wait -> lane.id() + " " + wait).stream())
                .toList();
        int more = waits.size() - LANES_NAMED;
        obstacle = waits.isEmpty()
                ? Optional.empty()
                : Optional.of("The node is catching up: "
                        + waits.stream().limit(LANES_NAMED).collect(Collectors.joining("; "))
                        + (more > 0 ? "; and " + more + " more" : ""));
    }

    /** No waiting brings back a lost only copy, and a lane that nothing uses yet need not wait for a node that is down. */
    private boolean isBeyondCatchingUp(LaneRecord lane, ClusterView view) {
        LaneView where = view.lane(lane.id());
        return lane.founding()
                ? !where.offline().isEmpty()
                : where.replicas().size() == 1
                        && (view.isDamaged(self, lane.id(), ReplicaDamage.Kind.OFFLINE) || view.isLost(lane));
    }

    private Optional<String> waitOf(@Nullable Replica replica, LaneId lane, ClusterView view) {
        ReplicaStatus own = view.replica(self, lane);
        ClusterView.Leader leader = view.leader(lane);
        if (replica == null || own == null) {
            return Optional.of("is not open here");
        }
        if (leader == null) {
            return Optional.of("has no leader");
        }
        if (own.wantedBytes() > 0) {
            return Optional.of("is being copied");
        }
        // What the leader says may date from before this start, so the replica must have seen its commits too.
        boolean keepsUp = leader.status().members().voters().contains(replica.member())
                && leader.status().inSync().contains(self)
                && replica.hasCaughtUp()
                && own.isSettled();
        return keepsUp ? Optional.empty() : Optional.of("is behind");
    }
}
