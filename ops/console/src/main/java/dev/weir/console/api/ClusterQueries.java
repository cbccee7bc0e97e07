package dev.weir.console.api;

import dev.weir.admin.NodeAdmin;
import dev.weir.admin.TopicAdmin;
import dev.weir.admin.WeirClusterAdmin;
import dev.weir.channel.ClusterState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.jspecify.annotations.Nullable;

/** Nodes, and the replicas that are behind: by lane in a Weir cluster, and else by partition. */
final class ClusterQueries {
    private record Behind(String topic, TopicPartitionInfo info) {}

    private static final PagedListing<Behind> BEHIND = new PagedListing<Behind>()
            .by(
                    "name",
                    Comparator.comparing(Behind::topic)
                            .thenComparingInt(each -> each.info().partition()));

    private ClusterQueries() {}

    static JsonObject status(ApiCall call) {
        call.requireOnCluster(AclOperation.DESCRIBE);
        var cluster = new NodeAdmin(call.cluster());
        SortedMap<Integer, JsonObject> nodes = new TreeMap<>();
        for (Node node : cluster.running()) {
            nodes.put(
                    node.id(),
                    JsonObject.of("node", node.id())
                            .and("state", "up")
                            .and("address", node.host() + ":" + node.port())
                            .and("rack", node.rack()));
        }
        ClusterState weir = call.isAllowedOnCluster(AclOperation.DESCRIBE_CONFIGS)
                ? call.attempt("the lanes", new WeirClusterAdmin(call.cluster())::stateIfTold)
                        .orElse(ClusterState.ALONE)
                : ClusterState.ALONE;
        weir.nodes().forEach(node -> nodes.put(node.node(), JsonObject.of(node)));
        List<ClusterState.LaneRow> lanes = weir.lanes();

        List<Behind> behind = lanes.isEmpty() ? behind(call) : List.of();
        List<String> faults = new ArrayList<>(weir.problems());
        // Kafka lists only the nodes that are up, so the others are known by their replicas alone.
        behind.stream()
                .flatMap(each -> each.info().replicas().stream())
                .map(Node::id)
                .forEach(id -> {
                    if (nodes.putIfAbsent(id, JsonObject.of("node", id).and("state", "down")) == null) {
                        faults.add("node " + id + " is down");
                    }
                });
        if (!behind.isEmpty()) {
            faults.add(behind.size() + (behind.size() == 1 ? " partition has" : " partitions have")
                    + " a replica that is behind");
        }
        call.attempt("the disks", cluster::logDirs)
                .ifPresent(disks -> nodes.forEach(
                        (id, node) -> node.and("disk_bytes", sum(disks.get(id), LogDirDescription::totalBytes))
                                .and("disk_free_bytes", sum(disks.get(id), LogDirDescription::usableBytes))));
        return JsonObject.of("id", cluster.clusterId())
                .and("faults", faults)
                .and("nodes", nodes.values())
                .and("lanes", lanes)
                .and(
                        "behind",
                        BEHIND.slice(behind, call.arguments)
                                .json(each ->
                                        TopicQueries.replicasOf(each.info()).and("topic", each.topic())));
    }

    private static List<Behind> behind(ApiCall call) {
        return call.topics().describeAll(true).stream()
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
