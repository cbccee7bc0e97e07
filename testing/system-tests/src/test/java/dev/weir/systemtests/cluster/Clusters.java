package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;

/** What the tests of clusters share. */
public final class Clusters {
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private Clusters() {}

    /** Runs {@code weir cluster} in this JVM, against the nodes that are running, and returns what it printed. */
    static Program.Result command(WeirProcessCluster cluster, String arguments) throws IOException {
        String running = cluster.nodes().stream()
                .filter(BrokerProcess::isAlive)
                .map(BrokerProcess::bootstrapServers)
                .collect(Collectors.joining(","));
        Program.Result result = new CliFixture(running, "", false)
                .run("cluster " + arguments + " --timeout 5 --max-wait " + PATIENCE.toSeconds());
        assertThat(result.exitCode())
                .as("cluster %s: %s%s", arguments, result.err(), result.exitCode() == 0 ? "" : cluster.logs())
                .isZero();
        return result;
    }

    public static void awaitHealthy(WeirProcessCluster cluster) throws IOException {
        command(cluster, "status --wait-healthy");
    }

    static List<TopicPartition> createTopic(
            Clients clients, String name, int partitions, int replicas, Map<String, String> settings) throws Exception {
        try (Admin admin = clients.admin()) {
            admin.createTopics(List.of(new NewTopic(name, partitions, (short) replicas).configs(settings)))
                    .all()
                    .get();
        }
        return IntStream.range(0, partitions)
                .mapToObj(index -> new TopicPartition(name, index))
                .toList();
    }

    static List<TopicPartitionInfo> describe(Clients clients, String topic) throws Exception {
        try (Admin admin = clients.admin()) {
            return describe(admin, topic);
        }
    }

    private static List<TopicPartitionInfo> describe(Admin admin, String topic) throws Exception {
        return admin.describeTopics(List.of(topic))
                .allTopicNames()
                .get()
                .get(topic)
                .partitions();
    }

    static int leaderOf(Clients clients, TopicPartition partition) throws Exception {
        return await().atMost(PATIENCE)
                .until(
                        () -> describe(clients, partition.topic())
                                .get(partition.partition())
                                .leader(),
                        Objects::nonNull)
                .id();
    }

    /** Returns once the node leads the partition. */
    static void moveLeader(Admin admin, TopicPartition partition, int node) throws Exception {
        Callable<TopicPartitionInfo> state =
                () -> describe(admin, partition.topic()).get(partition.partition());
        List<Integer> order = Stream.concat(
                        Stream.of(node), state.call().replicas().stream().map(Node::id))
                .distinct()
                .toList();
        admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(order))))
                .all()
                .get();
        await().atMost(PATIENCE)
                .pollInterval(Duration.ofMillis(10))
                .until(state, now -> now.leader() != null && now.leader().id() == node);
    }

    /** For a partition whose offsets have gaps. */
    static List<String> readAll(Clients clients, TopicPartition partition) {
        List<String> values = new ArrayList<>();
        try (var consumer = clients.consumer(Map.of("fetch.max.wait.ms", 20))) {
            consumer.assign(List.of(partition));
            for (long end = consumer.endOffsets(List.of(partition)).get(partition);
                    consumer.position(partition) < end; ) {
                consumer.poll(Duration.ofMillis(100)).forEach(record -> values.add(Topics.value(record)));
            }
        }
        return values;
    }
}
