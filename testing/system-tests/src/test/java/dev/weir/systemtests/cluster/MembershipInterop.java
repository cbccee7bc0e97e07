package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.Program;
import dev.weir.harness.ScratchDirectory;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.TopicPartitionInfo;
import org.apache.kafka.common.errors.NotEnoughReplicasException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Clusters that form, grow, shrink and mend. */
class MembershipInterop {
    @TempDir
    Path directory;

    @Test
    void aSingleNodeBecomesTheFirstOfAClusterWithEverythingInIt() throws Exception {
        try (var nodes = new Nodes(directory, 3, (id, node) -> {})) {
            TopicPartition partition;
            try (Weir alone = Weir.builder().dataDir(nodes.dataOf(1)).start()) {
                Clients clients = new Clients(alone.bootstrapServers());
                partition = clients.createTopic("old", 1, Map.of("retention.ms", "-1"))
                        .get(0);
                Topics.write(clients, partition, "lz4", Topics.numbers(0, 1000));
                new Wire(alone.bootstrapServers()).deleteRecords(partition, 400);
                try (Admin admin = clients.admin()) {
                    admin.alterConsumerGroupOffsets("readers", Map.of(partition, new OffsetAndMetadata(700)))
                            .all()
                            .get();
                }
            }
            List.of(3, 1, 2).forEach(nodes::start);
            nodes.awaitHealthy();
            nodes.stop(1);

            assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(Topics.numbers(400, 1000));
            assertThat(Topics.committed(nodes.clients(), "readers")).isEqualTo(700);
            assertThat(nodes.cli().out("topic describe old")).contains("retention.ms");
            assertThatThrownBy(() -> Weir.builder().dataDir(nodes.dataOf(1)).start())
                    .hasMessageContaining("so start it with --peers");
            assertThatThrownBy(() -> nodes.builder(3).dataDir(nodes.dataOf(1)).start())
                    .hasMessageContaining("belongs to node 1, not to node 3");
        }
    }

    @Test
    void emptyNodesWithDifferentListsFoundNothing() {
        try (var nodes = new Nodes(directory, 3, (id, node) -> {})) {
            nodes.start(1);
            nodes.start(2);
            nodes.peer(4);

            assertThat(nodes.start(3).refusal().toCompletableFuture())
                    .succeedsWithin(Topics.PATIENCE)
                    .asString()
                    .contains("the peers differ");
            assertThat(nodes.dataOf(1).resolve("lanes")).doesNotExist();
        }
    }

    @Test
    void replicasSpreadOverRacksAndFiveOutliveTwoFailures() throws Exception {
        Map<Integer, String> racks = Map.of(1, "a", 2, "a", 3, "b", 4, "b", 5, "c");
        try (var nodes = Nodes.started(directory, 5, (id, node) -> node.set("rack", racks.get(id)))) {
            nodes.awaitHealthy();
            Clusters.createTopic(nodes.clients(), "one", 5, 1, Map.of());
            Clusters.createTopic(nodes.clients(), "three", 5, 3, Map.of());
            Clusters.createTopic(nodes.clients(), "two", 1, 2, Map.of());
            TopicPartition five = Clusters.createTopic(nodes.clients(), "five", 1, 5, Map.of())
                    .get(0);
            TopicPartition strict = Clusters.createTopic(
                            nodes.clients(), "strict", 1, 5, Map.of("min.insync.replicas", "4"))
                    .get(0);

            assertThat(Clusters.describe(nodes.clients(), "one"))
                    .flatMap(TopicPartitionInfo::replicas)
                    .map(Node::id)
                    .containsExactlyInAnyOrder(1, 2, 3, 4, 5);
            assertThat(Clusters.describe(nodes.clients(), "three"))
                    .allSatisfy(partition ->
                            assertThat(partition.replicas()).map(Node::rack).containsExactlyInAnyOrder("a", "b", "c"));
            assertThat(Clusters.describe(nodes.clients(), "two").get(0).replicas())
                    .hasSize(3);

            Topics.write(nodes.clients(), five, "none", List.of("before"));
            nodes.stop(1);
            nodes.stop(2);
            Topics.write(nodes.clients(), five, "none", List.of("after"));

            assertThat(Topics.read(nodes.clients(), five)).containsExactly("before", "after");
            assertThat(Clusters.describe(nodes.clients(), "five").get(0).isr())
                    .map(Node::id)
                    .containsExactlyInAnyOrder(3, 4, 5);
            try (var producer = nodes.clients().producer(Map.of("retries", 0, "enable.idempotence", false))) {
                assertThatThrownBy(() -> producer.send(new ProducerRecord<>(strict.topic(), new byte[1]))
                                .get())
                        .hasCauseInstanceOf(NotEnoughReplicasException.class);
            }
        }
    }

    @Test
    void recordsDeletedWhileALaneMovesStayDeleted() throws Exception {
        try (var nodes = Nodes.started(
                directory,
                3,
                (id, node) ->
                        node.set("raft_copy_bytes_per_second", "400000").set("journal_checkpoint_bytes", "65536"))) {
            List<TopicPartition> partitions =
                    Clusters.createTopic(nodes.clients(), "moving", 3, 3, Map.of("segment.ms", "50"));
            List<String> values = Topics.numbers(0, 600).stream()
                    .map(number -> number + "x".repeat(1000))
                    .toList();
            for (TopicPartition partition : partitions) {
                Topics.write(nodes.clients(), partition, "none", values);
            }
            List<TopicPartition> single = Clusters.createTopic(nodes.clients(), "single", 3, 1, Map.of());
            Topics.writeNumbered(nodes.clients(), "single", 3, 3, 30);

            nodes.cli().out("cluster add --no-wait " + nodes.peer(4));
            nodes.start(4);
            await().atMost(Topics.PATIENCE)
                    .until(() -> nodes.cli().out("cluster status").contains("node 4 has copied"));
            try (Admin admin = nodes.clients().admin()) {
                admin.deleteRecords(partitions.stream()
                                .collect(Collectors.toMap(each -> each, each -> RecordsToDelete.beforeOffset(450))))
                        .all()
                        .get();
            }
            nodes.awaitHealthy();
            // A process would exit by itself. Until then it answers with what it last knew.
            var unused = nodes.node(1).refusal().thenRunAsync(nodes.node(1)::close);
            Program.Result removal = nodes.cli().run("cluster remove 1 --max-wait 120");
            assertThat(removal.err()).contains("node 1 is leaving");
            assertThat(removal.exitCode()).isZero();

            assertThat(nodes.node(1).refusal().toCompletableFuture())
                    .succeedsWithin(Topics.PATIENCE)
                    .asString()
                    .contains("has been removed");
            nodes.stop(1);
            nodes.awaitHealthy();
            try (Admin admin = nodes.clients().admin()) {
                for (TopicPartition partition : partitions) {
                    Clusters.moveLeader(admin, partition, 4);
                    assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(values.subList(450, 600));
                }
            }
            assertThat(single)
                    .flatMap(partition -> Topics.read(nodes.clients(), partition))
                    .containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 30));
        }
    }

    @Test
    void aNodeThatLostItsDiskWaitsToBeReplaced() throws Exception {
        try (var nodes = Nodes.started(directory, 3, (id, node) -> node.set("log_compaction_interval_ms", "100"))) {
            TopicPartition latest = Clusters.createTopic(
                            nodes.clients(),
                            "latest",
                            1,
                            3,
                            Map.of("cleanup.policy", "compact", "segment.ms", "100", "min.cleanable.dirty.ratio", "0"))
                    .get(0);
            List<TopicPartition> single = Clusters.createTopic(nodes.clients(), "single", 3, 1, Map.of());
            Topics.writeNumbered(nodes.clients(), "latest", 1, 10, 1000);
            Topics.writeNumbered(nodes.clients(), "single", 3, 3, 30);
            await().atMost(Topics.PATIENCE)
                    .until(() -> Clusters.readAll(nodes.clients(), latest).size() == 10);
            nodes.awaitHealthy();

            nodes.stop(2);
            new ScratchDirectory(nodes.dataOf(2)).close();
            nodes.start(2);
            assertThat(new CliFixture(nodes.node(1).bootstrapServers(), "", false)
                            .run("cluster status --wait-healthy --max-wait 2")
                            .err())
                    .contains("Still waiting after 2 s: node 2 is down");
            assertThat(nodes.dataOf(2).resolve("lanes")).doesNotExist();
            new CliFixture(nodes.node(1).bootstrapServers(), "", false)
                    .out("cluster add --replace --max-wait 120 " + nodes.peer(2));

            try (Admin admin = nodes.clients().admin()) {
                for (int leader = 1; leader <= 3; leader++) {
                    Clusters.moveLeader(admin, latest, leader);
                    await().atMost(Topics.PATIENCE)
                            .untilAsserted(() -> assertThat(Clusters.readAll(nodes.clients(), latest))
                                    .isEqualTo(Topics.numbers(990, 1000)));
                }
            }
            Topics.writeNumbered(nodes.clients(), "single", 3, 3, 3);
            assertThat(single)
                    .map(partition -> Topics.read(nodes.clients(), partition).size())
                    .containsExactlyInAnyOrder(11, 11, 1);
        }
    }
}
