package dev.weir.cluster.view;

import dev.weir.broker.catalog.LaneView;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The cluster at one moment, as one node sees it: where lanes should be, and what the nodes that it hears from say. */
public final class ClusterView {
    public static final ClusterView EMPTY = new ClusterView(ClusterLayout.EMPTY, 0, Map.of(), Set.of());

    private final ClusterLayout layout;
    private final long layoutIndex;
    private final Map<Integer, NodeReport> live;
    private final Set<Integer> steady;
    private final Map<LaneId, Leader> leaders = new HashMap<>();
    private final Map<LaneId, LaneView> views = new HashMap<>();

    /**
     * Takes the reports of the nodes that are live.
     *
     * @param layoutIndex an entry of the metadata from which on the layout has been this one
     * @param steady the nodes that have served clients for a while
     */
    public ClusterView(ClusterLayout layout, long layoutIndex, Map<Integer, NodeReport> live, Set<Integer> steady) {
        this.layout = layout;
        this.layoutIndex = layoutIndex;
        this.live = live;
        this.steady = steady;
        live.forEach((node, report) -> report.replicas().stream()
                .filter(status -> status.leads() && !isSuperseded(node, status))
                .forEach(status -> leaders.merge(
                        status.lane(),
                        new Leader(node, status),
                        (a, b) -> a.status().term() >= b.status().term() ? a : b)));
        layout.lanes().forEach(lane -> views.put(lane.id(), viewOf(lane)));
    }

    /** A copy from before its lane was founded anew may still lead a group of its own. */
    private boolean isSuperseded(int node, ReplicaStatus copy) {
        LaneRecord lane = layout.lane(copy.lane());
        return lane != null
                && copy.term() < lane.firstTerm()
                && (lane.founding() || !lane.replicaNodeIds().contains(node));
    }

    /** As in Kafka, a lane that is moving has both its old and its new replicas. */
    private LaneView viewOf(LaneRecord lane) {
        Leader leader = leaders.get(lane.id());
        Stream<Integer> voting = leader == null
                ? Stream.empty()
                : leader.status().members().voters().stream().map(RaftVoter::node);
        List<Integer> replicas =
                Stream.concat(lane.replicaNodeIds().stream(), voting).distinct().toList();
        List<Integer> offline =
                replicas.stream().filter(node -> !live.containsKey(node)).toList();
        if (leader == null || !serves(leader.node())) {
            return LaneView.leaderless(replicas, offline);
        }
        List<Integer> inSync = replicas.stream()
                .filter(node ->
                        live.containsKey(node) && leader.status().inSync().contains(node))
                .toList();
        return new LaneView(leader.node(), leader.status().term(), replicas, inSync, offline);
    }

    public ClusterLayout layout() {
        return layout;
    }

    public Collection<NodeReport> live() {
        return live.values();
    }

    /** Null unless the node is being heard from. */
    public @Nullable NodeReport report(int node) {
        return live.get(node);
    }

    public @Nullable ReplicaStatus replica(int node, LaneId lane) {
        NodeReport report = live.get(node);
        return report == null ? null : report.replica(lane);
    }

    /** Null if the node's copy is sound, or the node is not being heard from. */
    public @Nullable ReplicaDamage damage(int node, LaneId lane) {
        NodeReport report = live.get(node);
        return report == null ? null : report.storage().damage().get(lane);
    }

    public boolean isDamaged(int node, LaneId lane, ReplicaDamage.Kind kind) {
        ReplicaDamage damage = damage(node, lane);
        return damage != null && damage.kind() == kind;
    }

    /** Whether the node could have a copy of the lane that it does not report. */
    public boolean isSilentOn(int node, LaneId lane) {
        ReplicaDamage damage = damage(node, lane);
        return !serves(node) || (damage != null && !damage.runs());
    }

    /** Whether every node has spoken, and none has anything of a lane that was in use. */
    public boolean isLost(LaneRecord lane) {
        return !lane.founding()
                && layout.nodes().stream()
                        .filter(NodeRecord::hasJoined)
                        .map(NodeRecord::id)
                        .allMatch(node -> {
                            ReplicaStatus copy = replica(node, lane.id());
                            return !isSilentOn(node, lane.id())
                                    && (copy == null || copy.members().equals(RaftVoters.NONE));
                        });
    }

    public boolean diskHangs(int node) {
        NodeReport report = live.get(node);
        return report != null && report.storage().diskHangs();
    }

    public boolean serves(int node) {
        NodeReport report = live.get(node);
        return report != null && report.phase() != NodeReport.Phase.STARTING;
    }

    public boolean isSteady(int node) {
        return steady.contains(node);
    }

    /** It may not serve clients yet. */
    public @Nullable Leader leader(LaneId lane) {
        return leaders.get(lane);
    }

    /** As clients are told. */
    public LaneView lane(LaneId lane) {
        LaneView view = views.get(lane);
        return view == null ? LaneView.leaderless(List.of(), List.of()) : view;
    }

    /** Whether its voters are one on each of the nodes that should hold it, and no others. */
    public boolean isInPlace(LaneRecord lane) {
        Leader leader = leaders.get(lane.id());
        return leader != null
                && leader.status().members().former().isEmpty()
                && leader.status().members().voters().stream()
                        .map(RaftVoter::node)
                        .sorted()
                        .toList()
                        .equals(lane.replicaNodeIds().stream().sorted().toList());
    }

    /** If not, the node may since have acted on an earlier layout in a way that its report does not show. */
    public boolean hasSeenLayout(int node) {
        NodeReport report = live.get(node);
        return report != null && report.metadataIndex() >= layoutIndex;
    }

    /** Whether it is in place and will stay there, so that nothing else of it is needed. */
    public boolean hasArrived(LaneRecord lane) {
        Leader leader = leaders.get(lane.id());
        return leader != null && isInPlace(lane) && hasSeenLayout(leader.node());
    }

    /** Those of the nodes whose copies of the lane are on full disks. */
    public List<Integer> fullAmong(List<Integer> nodes, LaneId lane) {
        return nodes.stream()
                .filter(node -> {
                    ReplicaStatus copy = replica(node, lane);
                    return copy != null && !copy.hasRoom();
                })
                .toList();
    }

    /** Whether the node may hold a vote in the lane, which is so while nobody leads it. */
    public boolean mayVote(int node, LaneId lane) {
        Leader leader = leaders.get(lane);
        return leader == null
                || Stream.concat(
                                leader.status().members().voters().stream(),
                                leader.status().members().former().stream())
                        .anyMatch(member -> member.node() == node);
    }

    public record Leader(int node, ReplicaStatus status) {}
}
