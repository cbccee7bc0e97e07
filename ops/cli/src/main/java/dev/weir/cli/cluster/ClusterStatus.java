package dev.weir.cli.cluster;

import static java.util.Objects.requireNonNull;

import dev.weir.cli.client.ClusterClients;
import dev.weir.cli.terminal.CommandFailure;
import dev.weir.cli.terminal.CommandOutput;
import dev.weir.cli.terminal.DetailsOutput;
import dev.weir.cli.terminal.TableOutput;
import dev.weir.nodesettings.ClusterResource;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.DescribeConfigsOptions;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidRequestException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** What one node says of its cluster. Nodes and lanes are by number, and each has its fields by name. */
record ClusterStatus(
        SortedMap<Integer, Map<String, String>> nodes,
        SortedMap<Integer, Map<String, String>> lanes,
        List<String> problems) {
    static ClusterStatus of(ClusterClients cluster) {
        return of(cluster, cluster.timeout());
    }

    static ClusterStatus of(ClusterClients cluster, Duration timeout) {
        Map<String, String> entries = describe(cluster, ClusterResource.RESOURCE, timeout);
        var status = new ClusterStatus(
                numbered(entries, ClusterResource.NODE),
                numbered(entries, ClusterResource.LANE),
                numbered(entries, ClusterResource.PROBLEM).values().stream()
                        .flatMap(problem -> problem.values().stream())
                        .toList());
        if (status.nodes.isEmpty()) {
            throw CommandFailure.of(
                    "This broker is not a node of a Weir cluster. A node joins one by being started with --peers");
        }
        return status;
    }

    /** Empty if the broker does not know the resource. */
    static Map<String, String> describe(ClusterClients cluster, ConfigResource resource, Duration timeout) {
        Map<String, String> entries = new HashMap<>();
        try {
            requireNonNull(ClusterClients.await(cluster.admin()
                                    .describeConfigs(List.of(resource), new DescribeConfigsOptions().timeoutMs((int)
                                                    timeout.toMillis()))
                                    .all())
                            .get(resource))
                    .entries()
                    .forEach(entry -> entries.put(entry.name(), entry.value()));
            return entries;
        } catch (InvalidRequestException | UnsupportedVersionException e) {
            return Map.of();
        }
    }

    static SortedMap<Integer, Map<String, String>> numbered(Map<String, String> entries, String kind) {
        SortedMap<Integer, Map<String, String>> found = new TreeMap<>();
        entries.forEach((key, value) -> {
            String[] name = key.split("\\.", 3);
            if (name.length == 3 && name[0].equals(kind)) {
                found.computeIfAbsent(Integer.parseInt(name[1]), unused -> new HashMap<>())
                        .put(name[2], value);
            }
        });
        return found;
    }

    boolean hasLeader(int lane) {
        return text(lanes.getOrDefault(lane, Map.of()), "leader") != null;
    }

    boolean isHealthy() {
        return problems.isEmpty();
    }

    CommandOutput printout() {
        TableOutput nodeRows = new TableOutput("node", "state", "address", "peer_address", "rack", "lanes", "leads");
        nodes.forEach((id, node) -> nodeRows.row(
                id,
                node.get("state"),
                text(node, "address"),
                node.get("peer_address"),
                text(node, "rack"),
                number(node, "lanes"),
                number(node, "leads")));
        TableOutput laneRows =
                new TableOutput("lane", "role", "partitions", "leader", "term", "replicas", "in_sync", "state");
        lanes.forEach((id, lane) -> laneRows.row(
                id,
                lane.get("role"),
                number(lane, "partitions"),
                number(lane, "leader"),
                number(lane, "term"),
                numbers(lane, "replicas"),
                numbers(lane, "in_sync"),
                lane.get("state")));
        return new DetailsOutput()
                .fact("healthy", isHealthy())
                .table("nodes", nodeRows)
                .table("lanes", laneRows);
    }

    static @Nullable String text(Map<String, String> fields, String name) {
        String text = fields.get(name);
        return text == null || text.isEmpty() ? null : text;
    }

    static @Nullable Integer number(Map<String, String> fields, String name) {
        return numbers(fields, name).stream().findFirst().orElse(null);
    }

    static List<Integer> numbers(Map<String, String> fields, String name) {
        return Stream.ofNullable(text(fields, name))
                .flatMap(text -> Stream.of(text.split(",", -1)))
                .map(Integer::valueOf)
                .toList();
    }
}
