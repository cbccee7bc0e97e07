package dev.weir.cluster.placement;

import dev.weir.broker.metadata.LaneRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.MemoryShortage;
import dev.weir.cluster.view.NodeReport;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What the leader of a lane should do next to bring it where the layout wants it. */
public sealed interface ReconcileStep {
    record Wait() implements ReconcileStep {}

    record ChangeVoters(List<RaftVoter> voters) implements ReconcileStep {}

    /** It is optional if it only evens out the leaders. */
    record HandOver(RaftVoter successor, boolean optional) implements ReconcileStep {}

    static ReconcileStep of(LaneRecord lane, ReplicaStatus own, int self, boolean stopping, ClusterView view) {
        List<RaftVoter> voters = own.members().voters();
        if (!own.members().former().isEmpty()) {
            return new Wait();
        }
        if (stopping) {
            return handOver(
                    lane,
                    own,
                    voters.stream().map(RaftVoter::node).filter(node -> node != self && isUp(node, view)),
                    view,
                    false);
        }
        boolean damaged = view.damage(self, lane.id()) != null;
        if (damaged) {
            ReconcileStep step =
                    handOver(lane, own, lane.replicaNodeIds().stream().filter(view::isSteady), view, true);
            if (step instanceof HandOver) {
                return step;
            }
        }
        List<RaftVoter> wanted = wantedVoters(lane, own, self, view);
        if (!Set.copyOf(wanted).equals(Set.copyOf(voters))) {
            // A group whose majority is down could not finish the change, nor do anything else until it had.
            return hasMajority(voters, lane, view) && hasMajority(wanted, lane, view)
                    ? new ChangeVoters(wanted)
                    : new Wait();
        }
        Optional<RaftVoter> toRebuild = damaged ? Optional.empty() : voterToRebuild(lane, own, view);
        if (toRebuild.isPresent()) {
            return new ChangeVoters(voters.stream()
                    .filter(voter -> !voter.equals(toRebuild.get()))
                    .toList());
        }
        if (!lane.replicaNodeIds().contains(self)) {
            return handOver(lane, own, lane.replicaNodeIds().stream().filter(view::isSteady), view, false);
        }
        return handOver(
                lane,
                own,
                lane.replicaNodeIds().stream().limit(1).filter(node -> node != self && view.isSteady(node)),
                view,
                true);
    }

    /**
     * A replica that cannot repair a segment is made again. It first loses its vote here, one at a time, since two that
     * gave theirs up by themselves could leave no majority.
     */
    private static Optional<RaftVoter> voterToRebuild(LaneRecord lane, ReplicaStatus own, ClusterView view) {
        List<RaftVoter> voters = own.members().voters();
        return view.isInPlace(lane) && own.inSync().size() == voters.size()
                ? voters.stream()
                        .filter(voter -> awaitsRebuild(voter.node(), lane, view))
                        .findFirst()
                : Optional.empty();
    }

    private static boolean awaitsRebuild(int node, LaneRecord lane, ClusterView view) {
        return view.isDamaged(node, lane.id(), ReplicaDamage.Kind.UNMATCHED_SEGMENT);
    }

    /** No voter goes until every wanted node has one, and a leader stays until it has handed over. */
    private static List<RaftVoter> wantedVoters(LaneRecord lane, ReplicaStatus own, int self, ClusterView view) {
        Map<Integer, RaftVoter> byNode = new LinkedHashMap<>();
        own.members().voters().forEach(voter -> byNode.put(voter.node(), voter));
        for (int node : lane.replicaNodeIds()) {
            ReplicaStatus copy = view.replica(node, lane.id());
            if (copy != null
                    && !awaitsRebuild(node, lane, view)
                    && mayJoin(node, copy, own, view)
                    && (byNode.containsKey(node)
                            || MemoryShortage.of(node, lane.id(), view.layout(), view)
                                    .isEmpty())) {
                byNode.put(node, new RaftVoter(node, copy.token()));
            }
        }
        if (byNode.keySet().containsAll(lane.replicaNodeIds())) {
            byNode.keySet()
                    .removeIf(node -> node != self && !lane.replicaNodeIds().contains(node));
        }
        return List.copyOf(byNode.values());
    }

    /** A node that is behind on the layout may be removing its copy, and a copy of another founding has another history. */
    private static boolean mayJoin(int node, ReplicaStatus copy, ReplicaStatus own, ClusterView view) {
        return (view.hasSeenLayout(node) || own.lane().equals(LaneId.METADATA))
                && (copy.founding() == own.founding() || (copy.isEmpty() && copy.founding() < own.founding()));
    }

    private static boolean hasMajority(List<RaftVoter> voters, LaneRecord lane, ClusterView view) {
        return voters.stream().filter(member -> isPresent(member, lane, view)).count() > voters.size() / 2;
    }

    private static boolean isPresent(RaftVoter member, LaneRecord lane, ClusterView view) {
        ReplicaStatus copy = view.replica(member.node(), lane.id());
        return copy != null && copy.token() == member.token();
    }

    private static boolean isUp(int node, ClusterView view) {
        NodeReport report = view.report(node);
        return report != null && report.phase() == NodeReport.Phase.UP;
    }

    private static ReconcileStep handOver(
            LaneRecord lane, ReplicaStatus own, Stream<Integer> candidates, ClusterView view, boolean optional) {
        // Lanes begin their search at different nodes, so that one node does not inherit them all.
        List<RaftVoter> able = candidates
                .filter(own.inSync()::contains)
                .filter(node -> view.damage(node, lane.id()) == null && !view.diskHangs(node))
                .flatMap(node -> Stream.ofNullable(view.replica(node, lane.id()))
                        .filter(ReplicaStatus::isSettled)
                        .map(copy -> new RaftVoter(node, copy.token())))
                .toList();
        return able.isEmpty() ? new Wait() : new HandOver(able.get(lane.id().number() % able.size()), optional);
    }
}
