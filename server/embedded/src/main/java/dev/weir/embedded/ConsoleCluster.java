package dev.weir.embedded;

import dev.weir.broker.Broker;
import dev.weir.broker.metadata.LaneRecord;
import dev.weir.broker.stats.ClusterFigures;
import dev.weir.console.source.NodeView;
import java.util.List;
import java.util.Map;

/** A node's view of its cluster in the console's terms. */
final class ConsoleCluster {
    private ConsoleCluster() {}

    static NodeView of(Broker broker) {
        ClusterFigures figures = broker.figures();
        List<Integer> down = figures.nodes().entrySet().stream()
                .filter(node -> !node.getValue())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
        boolean lostMajority = figures.lanes().values().stream()
                .filter(lane -> lane.role() == LaneRecord.Role.METADATA)
                .map(lane -> lane.view().replicas())
                .anyMatch(voters -> voters.size() > 1
                        && 2 * voters.stream().filter(down::contains).count() >= voters.size());
        List<NodeView.AffectedTopic> topics = broker.catalog().topics().stream()
                .map(topic -> new NodeView.AffectedTopic(
                        topic.name(),
                        topic.lanes().size(),
                        figures.partitionsOf(topic, lane -> !lane.view().hasLeader()),
                        figures.partitionsOf(topic, lane -> lane.hasFewerInSyncThan(lane.replicationFactor()))))
                .filter(NodeView.AffectedTopic::isAffected)
                .toList();
        return new NodeView(figures.self().clusterId(), broker.clusterState(), down, lostMajority, topics);
    }
}
