package dev.weir.cluster.recovery;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaDamage;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.log.LaneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongPredicate;
import java.util.stream.Stream;

/** Decides which lanes cannot elect a leader, and which copy each goes on from. It throws {@link RecoveryRefusal}. */
final class RecoveryPlanner {
    /** A forced term is a multiple of it, which lets any node tell from a lane's term that it has been forced. */
    static final int TERMS_PER_RECOVERY = 10_000;

    /** Clients may have seen epochs that only the lost nodes knew. */
    private static final int LEAST_TERM_MARGIN = 5_000;

    private final ClusterLayout layout;
    private final List<NodeSurvey> survivors;
    private final SortedMap<Integer, Long> lost = new TreeMap<>();

    /**
     * @param answers by rising node id
     * @param silences why each other node has not answered
     * @param isBarred tells the directories that an earlier try has given up
     */
    RecoveryPlanner(
            ClusterLayout layout,
            Set<Integer> named,
            List<NodeSurvey> answers,
            Map<Integer, String> silences,
            LongPredicate isBarred) {
        this.layout = layout;
        survivors = answers.stream()
                .filter(answer -> Stream.ofNullable(layout.node(answer.node()))
                        .anyMatch(node -> node.admits(answer.directoryId())))
                .toList();
        for (int id : new TreeSet<>(named)) {
            requireDown(id);
        }
        for (NodeRecord node : layout.nodes()) {
            if (node.hasJoined() && (named.contains(node.id()) || isBarred.test(node.directoryId()))) {
                lost.put(node.id(), node.directoryId());
            } else if (node.hasJoined() && !survives(node.id())) {
                throw RecoveryRefusal.of(
                        "node %d does not answer (%s). Start it, or name it with --lost if it will not come back"
                                .formatted(
                                        node.id(), silences.getOrDefault(node.id(), "it has another data directory")));
            }
        }
    }

    private boolean survives(int node) {
        return survivors.stream().anyMatch(survivor -> survivor.node() == node);
    }

    private void requireDown(int id) {
        if (layout.node(id) == null) {
            throw RecoveryRefusal.of("node %d is not a member; the members are %s"
                    .formatted(id, layout.nodes().stream().map(NodeRecord::id).toList()));
        }
        if (survives(id)) {
            throw RecoveryRefusal.of("node %d is running, so leave it out of --lost".formatted(id));
        }
        for (NodeSurvey survivor : survivors) {
            if (survivor.connected().contains(id)) {
                throw RecoveryRefusal.forNow("node %d is still connected to node %d".formatted(survivor.node(), id));
            }
        }
    }

    /** The node that can plan: the metadata's leader, or else the one with its best copy. */
    static int plannerAmong(List<NodeSurvey> answers) {
        Optional<LaneCopy> best = copiesOf(LaneId.METADATA, answers).stream()
                .filter(copy -> !copy.isEmpty())
                .max(Comparator.comparingInt((LaneCopy copy) -> copy.leads() ? copy.term() : 0)
                        .thenComparing(LaneCopy.BEST_LAST));
        if (best.isEmpty()) {
            requireNoneOpening(LaneId.METADATA, answers);
            throw RecoveryRefusal.of("no running node has a sound copy of the metadata");
        }
        return best.get().node();
    }

    private static List<LaneCopy> copiesOf(LaneId lane, List<NodeSurvey> surveys) {
        return surveys.stream().flatMap(survey -> survey.copyOf(lane)).toList();
    }

    private static void requireNoneOpening(LaneId lane, List<NodeSurvey> surveys) {
        for (NodeSurvey survey : surveys) {
            ReplicaDamage damage = survey.stopped().get(lane);
            if (damage != null && damage.kind() == ReplicaDamage.Kind.UNAVAILABLE) {
                throw RecoveryRefusal.forNow("node %d may have the best copy of %s, which does not run: %s"
                        .formatted(survey.node(), lane, damage.finding()));
            }
        }
    }

    RecoveryPlan plan() {
        List<RecoveryPlan.Step> steps = new ArrayList<>();
        List<LaneId> damaged = new ArrayList<>();
        for (LaneRecord lane : layout.lanes()) {
            List<LaneCopy> copies = copiesOf(lane.id(), survivors);
            if (goesOnByItself(lane, copies)) {
                continue;
            }
            requireNoneOpening(lane.id(), survivors);
            if (copies.stream().anyMatch(copy -> copy.leads() && copy.term() >= lane.firstTerm())) {
                throw RecoveryRefusal.forNow(lane.id() + " has yet to notice that it has no majority");
            }
            Optional<LaneCopy> best =
                    copies.stream().filter(copy -> !copy.isEmpty()).max(LaneCopy.BEST_LAST);
            if (best.isPresent()) {
                steps.add(new RecoveryPlan.Step(lane, best.get().node(), best.get(), termAbove(lane, copies)));
            } else if (survivors.stream()
                    .anyMatch(survivor -> survivor.stopped().containsKey(lane.id()))) {
                damaged.add(lane.id());
            } else {
                steps.add(new RecoveryPlan.Step(
                        lane, founderOf(lane), null, lane.firstTerm() + ReplicaStatus.TERMS_PER_FOUNDING));
            }
        }
        return new RecoveryPlan(lost, survivors, steps, damaged);
    }

    private boolean goesOnByItself(LaneRecord lane, List<LaneCopy> copies) {
        if (lane.founding()) {
            return lane.replicationFactor() > 1
                    || survives(lane.replicaNodeIds().get(0));
        }
        return copies.stream().anyMatch(copy -> copy.term() >= lane.firstTerm() && copy.canWinAmong(copies));
    }

    private int founderOf(LaneRecord lane) {
        return lane.replicaNodeIds().stream()
                .filter(this::survives)
                .findFirst()
                .orElse(survivors.get(lane.id().number() % survivors.size()).node());
    }

    /** It stays within the lane's founding, so that the other survivors catch up from the copies that they have. */
    private static int termAbove(LaneRecord lane, List<LaneCopy> copies) {
        int highest = copies.stream().mapToInt(LaneCopy::term).reduce(lane.firstTerm(), Math::max);
        int rounded = ((highest + LEAST_TERM_MARGIN) / TERMS_PER_RECOVERY + 1) * TERMS_PER_RECOVERY;
        int left = ReplicaStatus.TERMS_PER_FOUNDING - highest % ReplicaStatus.TERMS_PER_FOUNDING;
        return Math.min(rounded, highest + (left + 1) / 2);
    }
}
