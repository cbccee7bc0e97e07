package dev.weir.console.api;

import dev.weir.console.kafka.ClusterSession;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListTopicsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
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
        ClusterSession cluster = call.cluster();
        var description = cluster.admin().describeCluster();
        SortedMap<Integer, JsonObject> nodes = new TreeMap<>();
        for (Node node : ClusterSession.await(description.nodes())) {
            nodes.put(
                    node.id(),
                    JsonObject.of("node", node.id())
                            .and("state", "up")
                            .and("address", node.host() + ":" + node.port())
                            .and("rack", node.rack()));
        }
        WeirStatus weir = (call.isAllowedOnCluster(AclOperation.DESCRIBE_CONFIGS)
                        ? call.attempt("the lanes", () -> WeirStatus.of(cluster))
                        : Optional.<WeirStatus>empty())
                .orElse(new WeirStatus(List.of()));
        nodes.putAll(weir.numbered("node"));
        Collection<JsonObject> lanes = weir.numbered("lane").values();

        List<Behind> behind = lanes.isEmpty() ? behind(call) : List.of();
        List<String> faults = new ArrayList<>(weir.faults());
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
        return JsonObject.of("id", ClusterSession.await(description.clusterId()))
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
        Admin admin = call.cluster().admin();
        List<String> topics =
                ClusterSession.await(admin.listTopics(new ListTopicsOptions().listInternal(true))
                                .names())
                        .stream()
                        .filter(call::seesTopic)
                        .toList();
        List<Behind> behind = new ArrayList<>();
        admin.describeTopics(topics).topicNameValues().forEach((topic, answer) -> {
            try {
                ClusterSession.await(answer).partitions().stream()
                        .filter(info -> !TopicQueries.hasLeader(info)
                                || info.isr().size() < info.replicas().size())
                        .forEach(info -> behind.add(new Behind(topic, info)));
            } catch (UnknownTopicOrPartitionException deletedMeanwhile) {
                // It has no replicas to be behind.
            }
        });
        return behind;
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
