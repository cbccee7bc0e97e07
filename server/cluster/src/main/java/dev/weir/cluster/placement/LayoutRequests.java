package dev.weir.cluster.placement;

import static java.util.Objects.requireNonNull;

import dev.weir.broker.catalog.Catalog;
import dev.weir.broker.catalog.Topic;
import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneNeeds;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.cluster.view.MemoryShortage;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.nodesettings.ClusterChanges;
import dev.weir.nodesettings.PeerAddress;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator may ask of the layout. A refusal is an {@link IllegalArgumentException} with a message for them. */
public record LayoutRequests(ClusterView view, Catalog catalog) {

    /** After a lost node, the argument may name others that are lost too, separated by spaces. */
    public ClusterLayout apply(String request, String argument) {
        String[] words = argument.split(" ", -1);
        Set<Integer> alsoLost = Stream.of(words)
                .skip(1)
                .map(id -> requireDown(member(Integer.parseInt(id))).id())
                .collect(Collectors.toSet());
        return switch (request) {
            case ClusterChanges.ADD -> add(PeerAddress.parse(argument));
            case ClusterChanges.REPLACE -> replace(PeerAddress.parse(words[0]), alsoLost);
            case ClusterChanges.REMOVE -> remove(member(Integer.parseInt(argument)), false, alsoLost);
            case ClusterChanges.REMOVE_LOST -> remove(member(Integer.parseInt(words[0])), true, alsoLost);
            case ClusterChanges.RECOVER -> recover(new LaneId(Integer.parseInt(argument)));

            default -> throw new IllegalArgumentException("'" + request + "' is nothing that a cluster can be asked");
        };
    }

    private ClusterLayout layout() {
        return view.layout();
    }

    private NodeRecord member(int id) {
        NodeRecord node = layout().node(id);
        if (node == null) {
            throw new IllegalArgumentException("node %d is not a member; the members are %s"
                    .formatted(id, layout().nodes().stream().map(NodeRecord::id).toList()));
        }
        return node;
    }

    /** Adding a node that is leaving keeps it. */
    private ClusterLayout add(PeerAddress peer) {
        requireFreeAddress(peer);
        NodeRecord known = layout().node(peer.id());
        if (known == null || known.shards() == 0) {
            return layout().with(NodeRecord.expected(peer.id(), peer.address()));
        }
        if (!known.address().equals(peer.address())) {
            throw new IllegalArgumentException(
                    "node %d is a member already, at %s. If it has lost its disk, add --replace"
                            .formatted(peer.id(), known.address()));
        }
        return layout().with(new NodeRecord(
                known.id(), known.address(), known.directoryId(), known.rack(), known.shards(), false));
    }

    private void requireFreeAddress(PeerAddress peer) {
        for (NodeRecord other : layout().nodes()) {
            if (other.id() != peer.id() && other.address().equals(peer.address())) {
                throw new IllegalArgumentException(peer.address() + " is the address of node " + other.id());
            }
        }
    }

    private ClusterLayout replace(PeerAddress peer, Set<Integer> alsoLost) {
        requireFreeAddress(peer);
        NodeRecord lost = requireDown(member(peer.id()));
        return refoundingWhatItHeld(lost, lost.id(), true, alsoLost)
                .with(new NodeRecord(lost.id(), peer.address(), 0, lost.rack(), lost.shards(), false));
    }

    private ClusterLayout recover(LaneId id) {
        LaneRecord lane = layout().lane(id);
        if (lane == null || lane.replicationFactor() != 1 || !view.isLost(lane)) {
            throw new IllegalArgumentException(
                    id
                            + " is not a lane of one replica that every node says it lacks. Start every node and see 'weir cluster status', or run 'weir cluster recover' without a lane");
        }
        return layout().with(LanePlacement.foundedAnew(lane, lane.replicaNodeIds()));
    }

    private NodeRecord requireDown(NodeRecord node) {
        if (view.report(node.id()) != null) {
            throw new IllegalArgumentException("node " + node.id() + " is running, and has its data");
        }
        return node;
    }

    private ClusterLayout remove(NodeRecord node, boolean lost, Set<Integer> alsoLost) {
        List<NodeRecord> rest = layout().hosts().stream()
                .filter(other -> other.id() != node.id())
                .toList();
        if (rest.isEmpty()) {
            throw new IllegalArgumentException("node " + node.id() + " is the last one");
        }
        for (Topic topic : catalog.topics()) {
            for (LaneId id : Set.copyOf(topic.lanes())) {
                LaneRecord lane = requireNonNull(layout().lane(id));
                if (lane.replicationFactor() > rest.size()) {
                    throw new IllegalArgumentException(
                            "topic '%s' has %d replicas, and %d nodes would be left. Add a node first"
                                    .formatted(topic.name(), lane.replicationFactor(), rest.size()));
                }
                if (!lost
                        && view.report(node.id()) == null
                        && lane.replicaNodeIds().equals(List.of(node.id()))) {
                    throw new IllegalArgumentException(
                            "node %d is down, and has the only copy of part of topic '%s'. Start it, or give that part up with --lost"
                                    .formatted(node.id(), topic.name()));
                }
            }
        }
        ClusterLayout next = lost || view.report(node.id()) == null
                ? refoundingWhatItHeld(requireDown(node), rest.get(0).id(), lost, alsoLost)
                : layout();
        next = next.with(
                new NodeRecord(node.id(), node.address(), node.directoryId(), node.rack(), node.shards(), true));
        if (view.report(node.id()) != null) {
            requireMemoryForLanesOf(node, LanePlacement.of(next, LaneNeeds.NONE));
        }
        return next;
    }

    /** A node that is down is given up all the same, and its lanes wait for room. */
    private void requireMemoryForLanesOf(NodeRecord leaving, ClusterLayout placed) {
        for (LaneRecord lane : layout().lanes()) {
            if (lane.replicaNodeIds().contains(leaving.id())) {
                for (int heir : requireNonNull(placed.lane(lane.id())).replicaNodeIds()) {
                    MemoryShortage.of(heir, lane.id(), placed, view).ifPresent(shortage -> {
                        throw new IllegalArgumentException("node %d cannot hand over %s, because %s"
                                .formatted(leaving.id(), lane.id(), shortage.message()));
                    });
                }
            }
        }
    }

    /**
     * A lane of one replica that cannot elect a leader without the lost node is founded anew: on a node that has a copy
     * because the lane was moving, or else empty.
     */
    private ClusterLayout refoundingWhatItHeld(
            NodeRecord lost, int emptyFounder, boolean evenIfMoving, Set<Integer> alsoLost) {
        ClusterLayout next = layout();
        for (LaneRecord lane : layout().lanes()) {
            if (evenIfMoving && lane.replicationFactor() == 1) {
                requireLeaderToDoWithout(lost, lane);
            }
            if (lane.founding() && lane.replicationFactor() > 1) {
                // It may have too few voters yet to outlive one, and nothing has used it.
                next = next.with(LanePlacement.foundedAnew(lane, lane.replicaNodeIds()));
            } else if (lane.replicationFactor() == 1
                    && view.leader(lane.id()) == null
                    && mayHaveBeenOn(lost, lane, evenIfMoving)) {
                Optional<Copy> best = bestCopyOf(lane);
                if (best.filter(Copy::votes).isEmpty()) {
                    requireWordFromEveryNode(lane, lost, alsoLost);
                }
                if (best.filter(Copy::isAlone).isEmpty()) {
                    next = next.with(LanePlacement.foundedAnew(
                            lane, List.of(best.map(Copy::node).orElse(emptyFounder))));
                }
            }
        }
        return next;
    }

    /** A leader that needs the node's vote is about to step down, and only then can its lane be founded anew. */
    private void requireLeaderToDoWithout(NodeRecord lost, LaneRecord lane) {
        ClusterView.Leader leader = view.leader(lane.id());
        if (leader != null
                && (!view.hasSeenLayout(leader.node())
                        || Stream.of(
                                        leader.status().members().voters(),
                                        leader.status().members().former())
                                .anyMatch(voters -> voters.size() <= 2
                                        && voters.stream().anyMatch(voter -> voter.node() == lost.id())))) {
            throw new TooEarlyException(
                    "%s may not have noticed yet that node %d is down".formatted(lane.id(), lost.id()));
        }
    }

    /** A lane that was moving away from the node has no copy yet, or one that is empty or knows the node as a voter. */
    private boolean mayHaveBeenOn(NodeRecord lost, LaneRecord lane, boolean evenIfMoving) {
        int planned = lane.replicaNodeIds().get(0);
        ReplicaStatus status = view.replica(planned, lane.id());
        if (planned == lost.id() || !evenIfMoving) {
            return planned == lost.id();
        }
        if (status == null) {
            return !view.isSilentOn(planned, lane.id());
        }
        Copy copy = new Copy(planned, status);
        return status.isEmpty() || copy.voters().anyMatch(voter -> voter.node() == lost.id());
    }

    /** The layout does not say where a lane is moving from, so any node that cannot speak for its copy may have the records. */
    private void requireWordFromEveryNode(LaneRecord lane, NodeRecord lost, Set<Integer> alsoLost) {
        Optional<Topic> topic = catalog.topics().stream()
                .filter(each -> each.lanes().contains(lane.id()))
                .findFirst();
        List<Integer> silent = silentNodes(lane, lost, alsoLost);
        if (topic.isPresent() && !silent.isEmpty()) {
            int node = silent.get(0);
            throw new IllegalArgumentException(
                    ("node %d may have the only copy of part of topic '%s', which would begin again empty. "
                                    + (view.damage(node, lane.id()) != null
                                            ? "Its copy does not run, and 'weir cluster status' says why"
                                            : "Start it first, or add --also-lost %1$d if it is lost too"))
                            .formatted(node, topic.get().name()));
        }
    }

    private List<Integer> silentNodes(LaneRecord lane, NodeRecord lost, Set<Integer> alsoLost) {
        List<Integer> withMetadata =
                requireNonNull(layout().lane(LaneId.METADATA)).replicaNodeIds();
        return layout().nodes().stream()
                .filter(NodeRecord::hasJoined)
                // One that is leaving gives the metadata up last, and cannot start to serve without it.
                .filter(node -> !node.leaving() || withMetadata.contains(node.id()))
                .map(NodeRecord::id)
                .filter(node -> node != lost.id() && !alsoLost.contains(node))
                .filter(node -> view.isSilentOn(node, lane.id()))
                .toList();
    }

    /** A group of two commits nothing without both, so a copy that votes has all that was acknowledged meanwhile. */
    private Optional<Copy> bestCopyOf(LaneRecord lane) {
        return view.live().stream()
                .flatMap(report ->
                        Stream.ofNullable(report.replica(lane.id())).map(status -> new Copy(report.node(), status)))
                .filter(copy -> !copy.status().isEmpty() && copy.status().term() >= lane.firstTerm())
                .max(Comparator.comparing(Copy::votes)
                        .thenComparingInt(copy -> copy.status().term()));
    }

    /** The request cannot be judged yet, but can in a moment. */
    public static final class TooEarlyException extends RuntimeException {
        private static final long serialVersionUID = 1;

        TooEarlyException(String reason) {
            super(reason);
        }
    }

    private record Copy(int node, ReplicaStatus status) {
        RaftVoter member() {
            return new RaftVoter(node, status.token());
        }

        Stream<RaftVoter> voters() {
            return Stream.concat(status.members().voters().stream(), status.members().former().stream());
        }

        boolean votes() {
            return voters().anyMatch(member()::equals);
        }

        boolean isAlone() {
            return status.members().equals(RaftVoters.only(member()));
        }
    }
}
