package dev.weir.console.api;

import dev.weir.admin.NodeAdmin;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.WeirClusterAdmin;
import dev.weir.channel.ClusterState;
import dev.weir.console.source.NodeView;
import dev.weir.console.source.NodeView.AffectedTopic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** Nodes, the topics that are affected, and the replicas that are behind: by lane in a Weir cluster, and else by partition. */
final class ClusterQueries {
    private record Behind(String topic, TopicPartitionInfo info) {}

    private static final PagedListing<Behind> BEHIND = new PagedListing<Behind>()
            .by(
                    "worst",
                    Comparator.<Behind, Boolean>comparing(each -> TopicAdmin.hasLeader(each.info()))
                            .thenComparing(Behind::topic)
                            .thenComparingInt(each -> each.info().partition()));

    private static final PagedListing<AffectedTopic> TOPICS =
            new PagedListing<AffectedTopic>().by("worst", AffectedTopic.WORST_FIRST);

    private ClusterQueries() {}

    static JsonObject status(ApiCall call) {
        call.requireOnCluster(AclOperation.DESCRIBE);
        var cluster = new NodeAdmin(call.cluster());
        Optional<NodeView> own = call.sources.nodeView();
        ClusterState weir = call.isAllowedOnCluster(AclOperation.DESCRIBE_CONFIGS)
                ? own.map(NodeView::state)
                        .or(() -> call.attempt("the lanes", new WeirClusterAdmin(call.cluster())::stateIfTold))
                        .orElse(ClusterState.ALONE)
                : ClusterState.ALONE;
        SortedMap<Integer, JsonObject> nodes = new TreeMap<>();
        weir.nodes().forEach(node -> nodes.put(node.node(), JsonObject.of(node)));
        List<String> faults = new ArrayList<>(weir.problems());
        Set<Integer> down = new TreeSet<>();
        if (nodes.isEmpty()) {
            own.ifPresent(view -> down.addAll(view.nodesDown()));
        }
        for (Node node : nodes.isEmpty() ? cluster.registered() : List.<Node>of()) {
            if (node.isFenced()) {
                down.add(node.id());
            }
            nodes.put(
                    node.id(),
                    JsonObject.of("node", node.id())
                            .and("state", "up")
                            .and("address", node.host() + ":" + node.port())
                            .and("rack", node.rack()));
        }
        List<ClusterState.LaneRow> lanes = weir.lanes();

        List<TopicDescription> described = own.isPresent() && !lanes.isEmpty()
                ? List.of()
                : List.copyOf(call.topics().describeAll(true));
        List<Behind> behind = lanes.isEmpty() ? behind(described) : List.of();
        List<AffectedTopic> affected = own.map(NodeView::topics).orElseGet(() -> affected(described));
        List<AffectedTopic> topics =
                affected.stream().filter(topic -> call.seesTopic(topic.topic())).toList();
        // Nothing is lost or at risk in a lane that holds nothing.
        lanes.stream()
                .filter(lane -> lane.role().equals("data") && lane.partitions() == 0)
                .forEach(lane -> faults.remove("lane " + lane.lane() + ": " + lane.state()));
        // Not every cluster lists the nodes that are down, and then they are known by their replicas alone.
        behind.stream()
                .flatMap(each -> each.info().replicas().stream())
                .map(Node::id)
                .filter(id -> !nodes.containsKey(id))
                .forEach(down::add);
        for (int id : down) {
            nodes.computeIfAbsent(id, unused -> JsonObject.of("node", id)).and("state", "down");
            faults.add("node " + id + " is down");
        }
        if (topics.size() < affected.size()) {
            faults.add("topics that you may not see are offline or short of replicas");
        }
        if (!behind.isEmpty()) {
            faults.add(behind.size() + (behind.size() == 1 ? " partition has" : " partitions have")
                    + " a replica that is behind");
        }
        call.attempt("the disks", cluster::logDirs)
                .ifPresent(disks -> nodes.forEach(
                        (id, node) -> node.and("disk_bytes", sum(disks.get(id), LogDirDescription::totalBytes))
                                .and("disk_free_bytes", sum(disks.get(id), LogDirDescription::usableBytes))));
        return JsonObject.of("id", own.map(NodeView::clusterId).orElseGet(cluster::clusterId))
                .and("lost_majority", own.map(NodeView::lostMajority).orElse(null))
                .and("topics", TOPICS.slice(topics, call.arguments).json(JsonObject::of))
                .and("faults", faults)
                .and("nodes", nodes.values())
                .and("lanes", lanes)
                .and(
                        "behind",
                        BEHIND.slice(behind, call.arguments)
                                .json(each ->
                                        TopicQueries.replicasOf(each.info()).and("topic", each.topic())));
    }

    private static List<AffectedTopic> affected(List<TopicDescription> topics) {
        return topics.stream()
                .map(topic -> {
                    List<Behind> behind = behind(List.of(topic));
                    long offline = behind.stream()
                            .filter(each -> !TopicAdmin.hasLeader(each.info()))
                            .count();
                    return new AffectedTopic(topic.name(), topic.partitions().size(), offline, behind.size() - offline);
                })
                .filter(AffectedTopic::isAffected)
                .toList();
    }

    private static List<Behind> behind(List<TopicDescription> topics) {
        return topics.stream()
                .flatMap(topic -> topic.partitions().stream()
                        .filter(info -> !TopicAdmin.hasLeader(info)
                                || info.isr().size() < info.replicas().size())
                        .map(info -> new Behind(topic.name(), info)))
                .toList();
    }

    private static @Nullable Long sum(
            @Nullable Collection<LogDirDescription> directories, Function<LogDirDescription, OptionalLong> bytes) {
        return directories == null
                        || directories.isEmpty()
                        || directories.stream().map(bytes).anyMatch(OptionalLong::isEmpty)
                ? null
                : directories.stream()
                        .map(bytes)
                        .mapToLong(OptionalLong::orElseThrow)
                        .sum();
    }
}
