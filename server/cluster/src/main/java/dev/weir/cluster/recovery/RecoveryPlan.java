package dev.weir.cluster.recovery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.placement.LanePlacement;
import dev.weir.log.LaneId;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a recovery does.
 *
 * @param lost the directory id of each member that it gives up, by node id
 * @param lanes by rising number
 * @param damaged the lanes that it leaves alone, because all that is left of them is damaged
 */
record RecoveryPlan(SortedMap<Integer, Long> lost, List<NodeSurvey> survivors, List<Step> lanes, List<LaneId> damaged) {
    /**
     * One lane that goes on.
     *
     * @param copy null if it begins empty
     * @param term above any that a client can have seen
     */
    record Step(LaneRecord lane, int node, @Nullable LaneCopy copy, int term) {
        /** A lane of one replica needs only a change of the layout, as when its node is replaced. */
        boolean isForced() {
            return lane.replicationFactor() > 1 || lane.id().equals(LaneId.METADATA);
        }

        private LaneRecord after(LaneRecord now) {
            if (!isForced()) {
                return LanePlacement.foundedAnew(now, List.of(node));
            }
            // A lane that is being founded is of no use until all its replicas run, and this one must be of use at
            // once.
            return copy != null ? now : now.withFounding(false, term);
        }
    }

    /** It changes with what the operator has agreed to, and with every restart of a survivor, so an old order never fits. */
    String id() {
        List<String> steps = lanes.stream()
                .map(step -> step.lane.id() + " " + (step.copy == null) + " " + step.term)
                .toList();
        String decisions = lost + " " + survivors.stream().map(NodeSurvey::run).toList() + " " + steps;
        return UUID.nameUUIDFromBytes(decisions.getBytes(UTF_8)).toString();
    }

    Optional<Step> stepOf(LaneId lane) {
        return lanes.stream().filter(step -> step.lane.id().equals(lane)).findAny();
    }

    /** A lost node stays a member that has yet to join, so its lanes keep their factors and an empty node takes its place. */
    ClusterLayout applyTo(ClusterLayout layout) {
        ClusterLayout next = layout;
        for (NodeRecord node : layout.nodes()) {
            if (!node.leaving() && Objects.equals(lost.get(node.id()), node.directoryId())) {
                next = next.with(new NodeRecord(node.id(), node.address(), 0, node.rack(), node.shards(), false));
            }
        }
        for (LaneRecord lane : layout.lanes()) {
            Optional<Step> step = stepOf(lane.id()).filter(planned -> planned.lane.firstTerm() == lane.firstTerm());
            if (step.isPresent()) {
                next = next.with(step.get().after(lane));
            } else if (lane.founding() && lane.replicationFactor() > 1) {
                // It may have lost the few voters that it had, and nothing has used it.
                next = next.with(LanePlacement.foundedAnew(lane, lane.replicaNodeIds()));
            }
        }
        return next;
    }
}
