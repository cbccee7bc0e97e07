package dev.weir.cluster.sim;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.cluster.raft.ModelFiles;
import dev.weir.log.LaneId;
import dev.weir.log.RaftVoter;
import dev.weir.log.RaftVoters;
import dev.weir.log.lane.Lane;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Knows what each lane has committed and acknowledged, and holds every replica and disk to that. */
final class SafetyChecks {
    private final SimCluster cluster;
    private final Map<LaneId, History> lanes = new LinkedHashMap<>();
    private final Set<LaneId> removed = new HashSet<>();
    private final Set<Copy> lost = new HashSet<>();

    SafetyChecks(SimCluster cluster) {
        this.cluster = cluster;
    }

    void committed(LaneId lane, ModelFiles.Entry entry) {
        History history = lanes.computeIfAbsent(lane, unused -> new History(entry));
        if (entry.isAfter(history.committed)) {
            history.committed = entry;
        }
    }

    void acknowledged(LaneId lane, ModelFiles.Entry entry, int key) {
        History history = lanes.get(lane);
        history.acknowledged = entry;
        history.keys.put(key, entry);
    }

    /** Those that the lane must still have. */
    Set<Integer> acknowledgedKeys(LaneId lane) {
        return lanes.get(lane).keys.keySet();
    }

    /** Whether Weir promises to outlive the loss of one more disk: the last is made good, and no lane is short of voters. */
    boolean mayLoseADisk(ClusterLayout layout) {
        return layout.lanes().stream().allMatch(lane -> {
            History history = lanes.get(lane.id());
            return history == null
                    || history.halves().stream()
                            .allMatch(half -> half.stream().noneMatch(voter -> isLost(lane.id(), voter))
                                    && (lane.replicationFactor() == 1 || lane.founding() || half.size() >= 3));
        });
    }

    /** A lane whose only voter was there may lose all that it had. */
    void diskLost(SimNode node) {
        node.disk.forEach((lane, files) -> {
            lost.add(new Copy(lane, files.member));
            History history = lanes.get(lane);
            if (history != null && history.committed.members().equals(RaftVoters.only(files.member))) {
                history.acknowledged = null;
                history.keys.clear();
            }
        });
    }

    /** Once a majority is gone, Weir promises only the writes that some survivor has. */
    void majorityLost() {
        lanes.forEach((lane, history) -> {
            history.keys
                    .values()
                    .removeIf(entry -> cluster.nodes.values().stream()
                            .noneMatch(node -> node.disk.containsKey(lane)
                                    && node.disk.get(lane).holds(entry)));
            history.acknowledged = history.keys.values().stream()
                    .reduce((earlier, later) -> later)
                    .orElse(null);
        });
    }

    void check() {
        Invariant.NO_ERROR_LOGGED.require(cluster.trace.firstError() == null, cluster.trace::firstError);
        lanes.forEach((lane, history) -> {
            if (history.acknowledged != null || lane.equals(LaneId.METADATA)) {
                checkLeases(lane, history);
                history.halves().forEach(half -> checkQuorum(lane, half, history.committed));
            }
        });
    }

    private void checkLeases(LaneId id, History history) {
        int holders = 0;
        for (SimNode node : cluster.nodes.values()) {
            Lane lane = node.run() == null ? null : node.run().served(id);
            if (lane != null && lane.mayAnswer()) {
                Invariant.ONE_LEASE_HOLDER.require(
                        ++holders == 1, () -> "node " + node.id + " is the second to answer for " + id);
                ModelFiles.Entry acknowledged = history.acknowledged;
                Invariant.NO_ACKNOWLEDGED_WRITE_LOST.require(
                        acknowledged == null
                                || (node.disk.get(id).holds(acknowledged)
                                        && lane.replica()
                                                        .journalPosition()
                                                        .index()
                                                        .value()
                                                >= acknowledged.index()),
                        () -> "node " + node.id + " answers for " + id + " without " + acknowledged);
            }
        }
    }

    /** A disk that the simulation took counts, since the cluster did not give it up. */
    private void checkQuorum(LaneId lane, List<RaftVoter> voters, ModelFiles.Entry committed) {
        int copies = 0;
        for (RaftVoter voter : voters) {
            ModelFiles files = filesOf(lane, voter);
            if (files == null ? isLost(lane, voter) : files.holds(committed)) {
                copies++;
            }
        }
        Invariant.QUORUM_KEPT.require(
                copies > voters.size() / 2 || isRemoved(lane),
                () -> "too few voters of " + lane + " have " + committed);
    }

    /** Whether any node knows that. What was in the lane is watched by the {@link Ledger}. */
    private boolean isRemoved(LaneId lane) {
        if (cluster.nodes.values().stream()
                .anyMatch(
                        node -> node.run() != null && node.run().view().layout().hasRemoved(lane))) {
            removed.add(lane);
        }
        return removed.contains(lane);
    }

    private @Nullable ModelFiles filesOf(LaneId lane, RaftVoter voter) {
        SimNode node = cluster.nodes.get(voter.node());
        ModelFiles files = node == null ? null : node.disk.get(lane);
        return files != null && files.member.equals(voter) ? files : null;
    }

    /** A lane that is founded anew on the same node has a founder of the same name. */
    private boolean isLost(LaneId lane, RaftVoter voter) {
        return lost.contains(new Copy(lane, voter)) && filesOf(lane, voter) == null;
    }

    private record Copy(LaneId lane, RaftVoter member) {}

    private static final class History {
        final Map<Integer, ModelFiles.Entry> keys = new LinkedHashMap<>();
        ModelFiles.Entry committed;
        ModelFiles.@Nullable Entry acknowledged;

        History(ModelFiles.Entry committed) {
            this.committed = committed;
        }

        /** Each must have a majority of its own. */
        List<List<RaftVoter>> halves() {
            RaftVoters members = committed.members();
            return members.former().isEmpty() ? List.of(members.voters()) : List.of(members.voters(), members.former());
        }
    }
}
