package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.PartitionReassignment;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.InvalidReplicaAssignmentException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Steering a cluster by the partition, through the stock clients and the command. Each node has a rack of its own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class PartitionMovesTest {
    private Nodes nodes;
    private Clients clients;
    private Admin admin;

    @BeforeAll
    void start(@TempDir Path directory) {
        nodes = Nodes.started(
                directory,
                3,
                (id, node) -> node.set("cloud_storage_url", "file://" + directory.resolve("store"))
                        .set("log_retention_check_interval_ms", "100")
                        .set("shards", "4")
                        .set("rack", "rack" + id));
        clients = nodes.clients();
        admin = clients.admin();
        nodes.awaitHealthy();
    }

    @AfterAll
    void stop() {
        admin.close();
        nodes.close();
    }

    private static List<List<Integer>> replicasOf(Clients through, String topic) throws Exception {
        return Clusters.describe(through, topic).stream()
                .map(partition -> partition.replicas().stream().map(Node::id).toList())
                .toList();
    }

    private static Map<Integer, Long> leadersOf(Clients through, String topic) throws Exception {
        return replicasOf(through, topic).stream()
                .collect(Collectors.groupingBy(replicas -> replicas.get(0), Collectors.counting()));
    }

    private void reassign(TopicPartition partition, List<Integer> replicas) throws Exception {
        admin.alterPartitionReassignments(Map.of(
                        partition,
                        Optional.of(replicas).filter(named -> !named.isEmpty()).map(NewPartitionReassignment::new)))
                .all()
                .get();
    }

    private Map<TopicPartition, PartitionReassignment> moves() throws Exception {
        return admin.listPartitionReassignments().reassignments().get();
    }

    private static ProducerRecord<byte[], byte[]> recordOf(TopicPartition partition, Object value) {
        return new ProducerRecord<>(
                partition.topic(), partition.partition(), null, value.toString().getBytes(UTF_8));
    }

    @Test
    void aNewTopicIsLedEvenly() throws Exception {
        Clusters.createTopic(clients, "three", 3, 3, Map.of());
        Clusters.createTopic(clients, "twelve", 12, 3, Map.of());

        assertThat(leadersOf(clients, "three")).isEqualTo(Map.of(1, 1L, 2, 1L, 3, 1L));
        assertThat(leadersOf(clients, "twelve")).isEqualTo(Map.of(1, 4L, 2, 4L, 3, 4L));
    }

    @Test
    void aShareGroupsStateMovesWithItsPartitionAndItsLeader() throws Exception {
        var partition = new TopicPartition(ShareWorkload.TOPIC, 0);
        try (var shared = new ShareWorkload(clients, 1)) {
            for (List<Integer> replicas : List.of(List.of(2), List.of(3, 1, 2))) {
                shared.awaitProgress();
                reassign(partition, replicas);
                await().atMost(Clusters.PATIENCE).until(() -> moves().isEmpty());
            }
            shared.awaitProgress();
            Clusters.moveLeader(admin, partition, 1);
            shared.awaitProgress();
            shared.finishAndCheck();
        }
        assertThat(nodes.cli().out("lag --group %s", ShareWorkload.TOPIC))
                .containsPattern("caught up, \\d+ redeliveries");
    }

    @Test
    void onePartitionMovesWithItsOpenTransactionAndItsEmptyLaneGoes() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "ledger", 6, 3, Map.of()).get(0);
        List<List<Integer>> before = replicasOf(clients, "ledger");
        try (var producer = clients.producer(Map.of("transactional.id", "mover"));
                var consumer =
                        clients.consumer(Map.of("isolation.level", "read_committed", "auto.offset.reset", "none"))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            producer.initTransactions();
            int next = 0;
            for (List<Integer> replicas : List.of(List.of(2), List.of(3, 1), List.of(1, 3, 2))) {
                producer.beginTransaction();
                producer.send(recordOf(partition, "aborted")).get();
                producer.abortTransaction();
                producer.beginTransaction();
                int first = next;
                producer.send(recordOf(partition, next++)).get();
                reassign(partition, replicas);
                do {
                    producer.send(recordOf(partition, next++)).get();
                } while (!moves().isEmpty());
                producer.commitTransaction();

                assertThat(Topics.take(consumer, next - first))
                        .map(Topics::value)
                        .isEqualTo(Topics.numbers(first, next));
                await().atMost(Clusters.PATIENCE)
                        .until(() -> replicasOf(clients, "ledger").get(0), replicas::equals);
            }
        }
        assertThat(replicasOf(clients, "ledger").subList(1, 6)).isEqualTo(before.subList(1, 6));
        await().atMost(Clusters.PATIENCE)
                .until(() -> nodes.awaitHealthy().lines().noneMatch(line -> line.matches(".* data .* 3,1 .*")));
    }

    @Test
    void aThrottledMoveIsListedAndCanBeCancelled() throws Exception {
        admin.createTopics(List.of(new NewTopic("slow", Map.of(0, List.of(1)))))
                .all()
                .get();
        var partition = new TopicPartition("slow", 0);
        List<String> values = IntStream.range(0, 80)
                .mapToObj(number -> "%0100000d".formatted(number))
                .toList();
        Topics.write(clients, partition, "none", values);
        var node = new ConfigResource(ConfigResource.Type.BROKER, "2");
        var rate = new ConfigEntry("follower.replication.throttled.rate", "10000");
        admin.incrementalAlterConfigs(Map.of(node, List.of(new AlterConfigOp(rate, AlterConfigOp.OpType.SET))))
                .all()
                .get();

        reassign(partition, List.of(2, 3));
        PartitionReassignment move = moves().get(partition);
        assertThat(move.addingReplicas()).containsExactly(2, 3);
        assertThat(move.removingReplicas()).containsExactly(1);
        assertThat(nodes.cli().out("cluster status")).contains("healthy: false");
        reassign(partition, List.of());
        admin.incrementalAlterConfigs(Map.of(node, List.of(new AlterConfigOp(rate, AlterConfigOp.OpType.DELETE))))
                .all()
                .get();

        assertThat(moves()).isEmpty();
        assertThat(replicasOf(clients, "slow")).containsExactly(List.of(1));
        nodes.cli().out("topic alter slow -r 3");
        nodes.awaitHealthy();
        assertThat(replicasOf(clients, "slow").get(0)).containsExactlyInAnyOrder(1, 2, 3);
        assertThat(Topics.read(clients, partition)).isEqualTo(values);

        // Between the same nodes too, there must be something for Kafka's tool to cancel.
        Clusters.createTopic(clients, "neighbours", 12, 3, Map.of());
        List<Integer> order = new ArrayList<>(replicasOf(clients, "slow").get(0));
        Collections.rotate(order, 1);
        nodes.cli().out("cluster config set raft_copy_bytes_per_second=10000");
        reassign(partition, order);
        assertThat(moves().get(partition).addingReplicas()).isEqualTo(order);
        reassign(partition, List.of());
        nodes.cli().out("cluster config unset raft_copy_bytes_per_second");
    }

    @Test
    void assignedPartitionsStayUntilAnOperatorRebalances() throws Exception {
        List<Integer> order = List.of(3, 2, 1);
        admin.createTopics(List.of(new NewTopic("assigned", Map.of(0, order, 1, order))))
                .all()
                .get();
        admin.createPartitions(Map.of("assigned", NewPartitions.increaseTo(3, List.of(order))))
                .all()
                .get();

        assertThat(nodes.cli().out("cluster rebalance --dry-run").lines().filter(line -> line.startsWith("assigned ")))
                .hasSize(2);
        assertThat(replicasOf(clients, "assigned")).containsExactly(order, order, order);
        nodes.cli().out("cluster rebalance --max-wait 120");
        assertThat(leadersOf(clients, "assigned")).isEqualTo(Map.of(1, 1L, 2, 1L, 3, 1L));
    }

    @Test
    void aPartitionWithALaneToItselfChangesItsLeaderWithoutACopy() throws Exception {
        admin.createTopics(List.of(new NewTopic("alone", Map.of(0, List.of(1, 2)))))
                .all()
                .get();
        var partition = new TopicPartition("alone", 0);

        reassign(partition, List.of(2, 1));

        assertThat(moves()).isEmpty();
        await().atMost(Clusters.PATIENCE).until(() -> Clusters.leaderOf(clients, partition) == 2);
    }

    @Test
    void recordsThatWereOnTheDiskSurviveAMoveAndTheEndOfTiering() throws Exception {
        TopicPartition partition = Clusters.createTopic(
                        clients,
                        "tiered",
                        1,
                        1,
                        Map.of("remote.storage.enable", "true", "segment.bytes", "4096", "retention.ms", "-1"))
                .get(0);
        for (int from = 0; from < 2000; from += 200) {
            Topics.write(clients, partition, "none", Topics.numbers(from, from + 200));
        }
        await().atMost(Clusters.PATIENCE).until(() -> offsetOf(partition, OffsetSpec.latestTiered()) > 0);

        reassign(partition, List.of(1, 3, 2));
        nodes.awaitHealthy();

        assertThat(offsetOf(partition, OffsetSpec.earliestLocal())).isZero();
        nodes.cli().out("topic alter tiered -c remote.storage.enable=false -c remote.log.delete.on.disable=true");
        assertThat(Topics.read(clients, partition)).isEqualTo(Topics.numbers(0, 2000));
        assertThat(admin.describeLogDirs(List.of(1, 2, 3))
                        .allDescriptions()
                        .get()
                        .values())
                .allSatisfy(directories -> assertThat(directories
                                .values()
                                .iterator()
                                .next()
                                .replicaInfos()
                                .get(partition)
                                .size())
                        .isPositive());
    }

    private long offsetOf(TopicPartition partition, OffsetSpec which) throws Exception {
        return admin.listOffsets(Map.of(partition, which))
                .partitionResult(partition)
                .get()
                .offset();
    }

    @Test
    void aMoveToANodeWithoutRoomIsCancelled(@TempDir Path directory) throws Exception {
        String floor = Long.toString(Long.MAX_VALUE / 4);
        try (Nodes tight = Nodes.started(directory, 3, (id, node) -> {});
                Admin operator = tight.clients().admin()) {
            tight.awaitHealthy();
            operator.createTopics(List.of(
                            new NewTopic("kept", Map.of(0, List.of(1))), new NewTopic("other", Map.of(0, List.of(2)))))
                    .all()
                    .get();
            var partition = new TopicPartition("kept", 0);
            Topics.write(tight.clients(), partition, "none", Topics.numbers(0, 100));
            tight.cli().out("cluster config set storage_min_free_bytes=" + floor + " --node 2");

            operator.alterPartitionReassignments(
                            Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(2)))))
                    .all()
                    .get();

            await().atMost(Clusters.PATIENCE)
                    .until(() -> operator.listPartitionReassignments()
                            .reassignments()
                            .get()
                            .isEmpty());
            assertThat(replicasOf(tight.clients(), "kept")).containsExactly(List.of(1));
            assertThat(Topics.read(tight.clients(), partition)).isEqualTo(Topics.numbers(0, 100));
        }
    }

    @Test
    void whatCannotBeIsRefused() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "fixed", 1, 3, Map.of()).get(0);

        for (List<Integer> replicas : List.of(List.of(1, 1), List.of(1, 9))) {
            assertThatThrownBy(() -> reassign(partition, replicas))
                    .hasCauseInstanceOf(InvalidReplicaAssignmentException.class);
        }
        assertThat(nodes.cli().failure("topic alter fixed -r 4")).contains("not possible with 3 node(s)");
    }

    @Test
    void aConsumerReadsFromTheFollowerInItsRackAndNeverWhatIsDeleted() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "nearby", 1, 3, Map.of()).get(0);
        int follower = Clusters.leaderOf(clients, partition) % 3 + 1;
        // Nothing but a wake-up ends a fetch within the test's patience.
        try (var consumer = clients.consumer(Map.of(
                        "client.rack",
                        "rack" + follower,
                        "fetch.max.wait.ms",
                        200_000,
                        "request.timeout.ms",
                        210_000));
                var producer = clients.producer(Map.of("linger.ms", 0))) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            Callable<Long> writeAndRead = () -> {
                long offset = producer.send(recordOf(partition, "value")).get().offset();
                assertThat(Topics.take(consumer, 1).get(0).offset()).isEqualTo(offset);
                return offset;
            };
            await().pollInSameThread().atMost(Clusters.PATIENCE).until(() -> {
                writeAndRead.call();
                return consumer.metrics().entrySet().stream()
                        .anyMatch(metric -> metric.getKey().name().equals("preferred-read-replica")
                                && metric.getValue().metricValue().equals(follower));
            });
            var wire = new Wire(nodes.node(follower).bootstrapServers());
            for (int round = 0; round < 20; round++) {
                long offset = writeAndRead.call();
                assertThat(Errors.forCode(wire.fetch(partition, offset).errorCode()))
                        .isEqualTo(Errors.NONE);
                admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(offset + 1)))
                        .all()
                        .get();
                assertThat(Errors.forCode(wire.fetch(partition, offset).errorCode()))
                        .isEqualTo(Errors.OFFSET_OUT_OF_RANGE);
            }
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
    }

    @Test
    void aLoneNodeThatGrowsAndThenGainsAFourthSharesItsTopicOut(@TempDir Path directory) throws Exception {
        try (Weir alone = Weir.builder()
                .dataDir(directory.resolve("node1"))
                .set("shards", "2")
                .start()) {
            var first = new Clients(alone.bootstrapServers());
            Clusters.createTopic(first, "grown", 12, 1, Map.of());
            Topics.writeNumbered(first, "grown", 12, 12, 120);
        }
        try (Nodes grown = Nodes.started(directory, 3, (id, node) -> {})) {
            await().atMost(Clusters.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> leadersOf(grown.clients(), "grown"), Map.of(1, 4L, 2, 4L, 3, 4L)::equals);
            grown.cli().out("cluster add --no-wait " + grown.peer(4));
            grown.start(4);

            await().atMost(Clusters.PATIENCE)
                    .until(() -> leadersOf(grown.clients(), "grown"), Map.of(1, 3L, 2, 3L, 3, 3L, 4, 3L)::equals);
            assertThat(IntStream.range(0, 12)
                            .map(index -> Topics.read(grown.clients(), new TopicPartition("grown", index))
                                    .size())
                            .sum())
                    .isEqualTo(120);

            // Deleting leaves the cluster uneven, but only a change of nodes starts the balancer.
            grown.awaitHealthy();
            for (int number = 0; number < 8; number++) {
                Clusters.createTopic(grown.clients(), "small" + number, 1, 3, Map.of());
            }
            for (int number = 0; number < 8; number++) {
                if (!leadersOf(grown.clients(), "small" + number).containsKey(2)) {
                    grown.cli().out("topic delete small" + number);
                }
            }
            grown.stop(1);
            grown.start(1);
            grown.awaitHealthy();
            assertThat(grown.cli().out("cluster rebalance --dry-run")).contains("partitions_to_move: 1");
        }
    }
}
