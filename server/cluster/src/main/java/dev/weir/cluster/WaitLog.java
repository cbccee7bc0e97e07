package dev.weir.cluster;

import dev.weir.broker.metadata.ClusterLayout;
import dev.weir.broker.metadata.NodeRecord;
import dev.weir.cluster.raft.ReplicaStatus;
import dev.weir.cluster.view.ClusterView;
import dev.weir.log.RaftVoter;
import dev.weir.nodesettings.Endpoint;
import dev.weir.nodesettings.PeerAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Says in the log what the node is waiting for, once that has lasted, and again now and then. For one thread. */
final class WaitLog {
    private static final Logger LOG = LoggerFactory.getLogger(WaitLog.class);
    private static final long REPEAT_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final long patienceNanos;
    private String current = "";
    private long dueNanos;

    WaitLog(Duration patience) {
        patienceNanos = patience.toNanos();
    }

    /** An empty text says that all is well. */
    void report(String text, long now) {
        if (!text.equals(current)) {
            current = text;
            dueNanos = now + patienceNanos;
        } else if (!text.isEmpty() && now - dueNanos >= 0) {
            dueNanos = now + REPEAT_NANOS;
            LOG.warn("{}", text);
        }
    }

    /** Which of this node's lanes have no leader, and for whom they wait. */
    static String ofLanes(List<ReplicaStatus> replicas, ClusterView view, IntFunction<String> trouble) {
        Map<List<Integer>, List<Integer>> lanesByAbsent = new LinkedHashMap<>();
        for (ReplicaStatus replica : replicas) {
            if (view.leader(replica.lane()) == null) {
                List<Integer> absent = Stream.concat(
                                replica.members().voters().stream(), replica.members().former().stream())
                        .filter(member -> {
                            ReplicaStatus copy = view.replica(member.node(), replica.lane());
                            return copy == null || copy.token() != member.token();
                        })
                        .map(RaftVoter::node)
                        .distinct()
                        .sorted()
                        .toList();
                lanesByAbsent
                        .computeIfAbsent(absent, unused -> new ArrayList<>())
                        .add(replica.lane().number());
            }
        }
        return lanesByAbsent.entrySet().stream()
                .map(waiting -> "No leader for lanes " + waiting.getValue()
                        + (waiting.getKey().isEmpty() ? "" : ", which wait for " + ofNodes(waiting.getKey(), trouble)))
                .collect(Collectors.joining("; "));
    }

    /** How the list of peers differs from the members. A node's own entry is what gives it a new address. */
    static Optional<String> ofPeers(Map<Integer, Endpoint> peers, int self, ClusterLayout layout) {
        List<String> differences = new ArrayList<>();
        for (NodeRecord member : layout.nodes()) {
            Endpoint listed = peers.get(member.id());
            if (listed == null && !member.leaving()) {
                differences.add("it lacks " + new PeerAddress(member.id(), member.address()));
            } else if (listed != null && member.id() != self && !listed.equals(member.address())) {
                differences.add("node %d is at %s, not %s".formatted(member.id(), member.address(), listed));
            }
        }
        peers.keySet().stream()
                .filter(node -> layout.node(node) == null)
                .forEach(node -> differences.add("node " + node + " is not a member"));
        return differences.isEmpty()
                ? Optional.empty()
                : Optional.of("--peers differs from the cluster's members, which only 'weir cluster' changes: "
                        + String.join("; ", differences));
    }

    static String ofNodes(Collection<Integer> nodes, IntFunction<String> trouble) {
        return nodes.stream()
                .map(node -> "node " + node + " (" + trouble.apply(node) + ")")
                .collect(Collectors.joining(" and "));
    }
}
