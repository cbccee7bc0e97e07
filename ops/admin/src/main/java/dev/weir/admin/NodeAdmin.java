package dev.weir.admin;

import static dev.weir.admin.ClusterSession.await;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.admin.DescribeLogDirsOptions;
import org.apache.kafka.clients.admin.LogDirDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnsupportedVersionException;
import org.jspecify.annotations.Nullable;

/** The nodes of any cluster: who they are, their disks and their settings. */
public record NodeAdmin(ClusterSession cluster) {
    public String clusterId() {
        return await(cluster.admin().describeCluster().clusterId());
    }

    /** By id. */
    public List<Node> running() {
        return running(new DescribeClusterOptions());
    }

    /** With those that are down, which are {@linkplain Node#isFenced fenced}, if the cluster tells of them. Kafka does from 4.0. */
    public List<Node> registered() {
        try {
            return running(new DescribeClusterOptions().includeFencedBrokers(true));
        } catch (UnsupportedVersionException e) {
            return running();
        }
    }

    private List<Node> running(DescribeClusterOptions options) {
        return await(cluster.admin().describeCluster(options).nodes()).stream()
                .sorted(Comparator.comparingInt(Node::id))
                .toList();
    }

    /** By node, leaving out those that do not answer. */
    public Map<Integer, Collection<LogDirDescription>> logDirs() {
        List<Integer> nodes = running(new DescribeClusterOptions().timeoutMs(ClusterSession.BRIEF_MILLIS)).stream()
                .map(Node::id)
                .toList();
        Map<Integer, Collection<LogDirDescription>> found = new HashMap<>();
        var answers = cluster.admin()
                .describeLogDirs(nodes, new DescribeLogDirsOptions().timeoutMs(ClusterSession.BRIEF_MILLIS));
        for (KafkaException failure : ClusterSession.awaitEach(
                        answers.descriptions(), (node, directories) -> found.put(node, directories.values()))
                .values()) {
            if (!(failure instanceof TimeoutException)) {
                throw failure;
            }
        }
        return found;
    }

    /** The bytes of each partition's largest replica. */
    public Map<TopicPartition, Long> sizes() {
        Map<TopicPartition, Long> sizes = new HashMap<>();
        logDirs().values().stream()
                .flatMap(Collection::stream)
                .forEach(directory -> directory
                        .replicaInfos()
                        .forEach((partition, replica) -> sizes.merge(partition, replica.size(), Math::max)));
        return sizes;
    }

    /** By node: of this one, or of all that run if it is null. */
    public SortedMap<Integer, Config> settings(@Nullable Integer node) {
        SortedMap<Integer, Config> settings = new TreeMap<>();
        await(cluster.admin().describeConfigs(resourcesOf(node)).all())
                .forEach((resource, config) -> settings.put(Integer.valueOf(resource.name()), config));
        return settings;
    }

    /** For this node, or for the whole cluster if it is null. */
    public void changeSettings(@Nullable Integer node, List<AlterConfigOp> changes) {
        ConfigResource resource = node == null
                ? new ConfigResource(ConfigResource.Type.BROKER, "")
                : resourcesOf(node).get(0);
        await(cluster.admin().incrementalAlterConfigs(Map.of(resource, changes)).all());
    }

    private List<ConfigResource> resourcesOf(@Nullable Integer node) {
        List<Integer> running = running().stream().map(Node::id).toList();
        if (node != null && !running.contains(node)) {
            throw AdminRefusal.Kind.NOT_FOUND.because("Node " + node + " is not among the running nodes " + running);
        }
        return (node == null ? running : List.of(node))
                .stream()
                        .map(id -> new ConfigResource(ConfigResource.Type.BROKER, id.toString()))
                        .toList();
    }
}
