package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.Weir;
import dev.weir.harness.Clients;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.CountingApplication;
import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.AbortTransactionSpec;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.message.CreateTopicsRequestData;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.CreateTopicsRequest;
import org.apache.kafka.common.requests.MetadataRequest;
import org.apache.kafka.common.requests.MetadataResponse;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One cluster of three, through the stock clients. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class ClusterTest {
    private Nodes nodes;
    private Clients clients;
    private Path pipelines;

    @BeforeAll
    void startInAnyOrder(@TempDir Path directory) throws IOException {
        pipelines = Files.createDirectory(directory.resolve("pipelines"));
        nodes = Nodes.started(
                directory, 3, (id, node) -> node.http(Ports.LOOPBACK + ":0").pipelines(pipelines));
        clients = nodes.clients();

        nodes.awaitHealthy();
    }

    @AfterAll
    void stop() {
        nodes.close();
    }

    /** With this many ids, some coordinator is on another node than the partition. */
    @Test
    void anAdministratorsAbortInOnePartitionEndsTheWholeTransaction() throws Exception {
        List<TopicPartition> partitions = Clusters.createTopic(clients, "aborted", 2, 3, Map.of());
        TopicPartition first = partitions.get(0);
        try (Admin admin = clients.admin();
                var consumer = clients.consumer(Map.of("isolation.level", "read_committed"))) {
            for (int id = 0; id < 4; id++) {
                try (var producer = clients.producer(Map.of("transactional.id", "stuck" + id))) {
                    producer.initTransactions();
                    producer.beginTransaction();
                    for (TopicPartition partition : partitions) {
                        producer.send(new ProducerRecord<>("aborted", partition.partition(), null, new byte[1]))
                                .get();
                    }
                    var open =
                            admin
                                    .describeProducers(List.of(first))
                                    .partitionResult(first)
                                    .get()
                                    .activeProducers()
                                    .stream()
                                    .filter(state -> state.currentTransactionStartOffset()
                                            .isPresent())
                                    .findAny()
                                    .orElseThrow();

                    admin.abortTransaction(
                                    new AbortTransactionSpec(first, open.producerId(), (short) open.producerEpoch(), 0))
                            .all()
                            .get();

                    assertThat(consumer.endOffsets(partitions).values()).containsOnly(2L * (id + 1));
                    assertThatThrownBy(producer::commitTransaction).isInstanceOf(KafkaException.class);
                }
            }
        }
    }

    /** With this many ids, some coordinator is on another node than the metadata's leader. */
    @Test
    void anyCoordinatorMakesTheInternalTopicsOfAStreamsGroup(@TempDir Path state) throws Exception {
        Set<Integer> coordinators = new HashSet<>();
        try (Admin admin = clients.admin()) {
            for (int id = 0; coordinators.size() < 2; id++) {
                assertThat(id).as("groups with one coordinator").isLessThan(20);
                String group = "tally" + id;
                try (var application = new CountingApplication(clients, group, state)) {
                    application.start("only", Map.of());
                    application.count(100);
                    coordinators.add(admin.describeStreamsGroups(List.of(group))
                            .all()
                            .get()
                            .get(group)
                            .coordinator()
                            .id());
                }
                assertThat(Clusters.describe(clients, group + "-counts-changelog"))
                        .hasSize(4)
                        .allMatch(partition -> partition.replicas().size() == 3);
            }
        }
    }

    @Test
    void aTopicMadeThroughAnyNodeIsOnEveryNodeWhenTheReplyComes() throws Exception {
        for (int id = 1; id <= 3; id++) {
            var request = new CreateTopicsRequestData();
            request.topics()
                    .add(new CreateTopicsRequestData.CreatableTopic()
                            .setName("via" + id)
                            .setNumPartitions(6)
                            .setReplicationFactor((short) -1));
            var created = wireTo(id).exchange(new CreateTopicsRequest.Builder(request).build());
            assertThat(created.errorCounts()).containsOnlyKeys(Errors.NONE);

            var described = (MetadataResponse)
                    wireTo(id % 3 + 1).exchange(new MetadataRequest.Builder(List.of("via" + id), false).build());
            assertThat(described.data().topics().find("via" + id).partitions())
                    .hasSize(6)
                    .allSatisfy(
                            partition -> assertThat(partition.replicaNodes()).containsExactlyInAnyOrder(1, 2, 3))
                    .extracting(partition -> partition.replicaNodes().get(0))
                    .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3);
        }
    }

    private Wire wireTo(int id) {
        return new Wire(nodes.node(id).bootstrapServers());
    }

    @Test
    void aFollowerSendsClientsToTheLeader() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "redirected", 1, 3, Map.of()).get(0);
        int leader = Clusters.leaderOf(clients, partition);

        var answer = wireTo(leader % 3 + 1).fetch(partition, 0);

        assertThat(Errors.forCode(answer.errorCode())).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER);
        assertThat(answer.currentLeader().leaderId()).isEqualTo(leader);
        assertThat(wireTo(leader % 3 + 1).deleteRecords(partition, 0).error()).isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER);
    }

    @Test
    void aConsumerWithoutOffsetResetReadsThroughFiftyChangesOfLeader() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "moving", 1, 3, Map.of()).get(0);
        int first = Clusters.leaderOf(clients, partition);
        List<String> read = new ArrayList<>();
        // The fetch would wait longer than the test does, unless each change of leader woke it.
        try (var consumer = clients.consumer(Map.of(
                        "auto.offset.reset", "none", "fetch.max.wait.ms", 200_000, "request.timeout.ms", 210_000));
                var producer = clients.producer(Map.of("linger.ms", 0));
                Admin admin = clients.admin()) {
            consumer.assign(List.of(partition));
            consumer.seek(partition, 0);
            for (int transfer = 1; transfer <= 51; transfer++) {
                Clusters.moveLeader(admin, partition, (first + transfer - 1) % 3 + 1);
                producer.send(new ProducerRecord<>(
                                partition.topic(), Integer.toString(transfer).getBytes(UTF_8)))
                        .get();
                Topics.take(consumer, 1).forEach(record -> read.add(Topics.value(record)));
                admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(transfer)))
                        .all()
                        .get();
            }
            consumer.close(CloseOptions.timeout(Duration.ZERO));
        }
        assertThat(read).isEqualTo(Topics.numbers(1, 52));
    }

    @Test
    void lagIsCompleteOnEveryNodeAndEachSeriesComesFromOne() throws Exception {
        List<TopicPartition> partitions = Clusters.createTopic(clients, "late", 6, 3, Map.of());
        Topics.writeNumbered(clients, "late", 6, 6, 60);
        List<String> groups = IntStream.range(0, 9).mapToObj(n -> "late-" + n).toList();
        try (Admin admin = clients.admin()) {
            for (String group : groups) {
                admin.alterConsumerGroupOffsets(
                                group,
                                partitions.stream()
                                        .collect(Collectors.toMap(each -> each, each -> new OffsetAndMetadata(3))))
                        .all()
                        .get();
            }
        }
        nodes.awaitHealthy();

        List<String> series = new ArrayList<>();
        for (int id = 1; id <= 3; id++) {
            String json =
                    new CliFixture(nodes.node(id).bootstrapServers(), "", false).out("lag --topic late --format json");
            assertThat(Pattern.compile("\"lag\": ?7\\b").matcher(json).results())
                    .as(json)
                    .hasSize(9 * 6);
            HttpCalls.get(nodes.node(id).httpUrl() + "/metrics")
                    .body()
                    .lines()
                    .filter(line -> line.contains("\"late"))
                    // Each node gives its own view of the cluster, and its own traffic.
                    .filter(line -> !line.matches("weir_(cluster_|topic_(received|sent)_bytes).*"))
                    .forEach(series::add);
        }
        assertThat(series).map(line -> line.substring(0, line.lastIndexOf(' '))).doesNotHaveDuplicates();
        assertThat(series)
                .filteredOn(line -> line.startsWith("weir_group_lag{"))
                .hasSize(9 * 6);
        assertThat(series)
                .filteredOn(line -> line.startsWith("weir_partition_produced_records_total{"))
                .hasSize(6);
    }

    @Test
    void aPipelineOnEveryNodeSharesItsPartitions() throws Exception {
        Clusters.createTopic(clients, "work", 6, 3, Map.of());
        TopicPartition done =
                Clusters.createTopic(clients, "done", 1, 3, Map.of()).get(0);
        Files.writeString(pipelines.resolve("copy.yaml"), """
                input: {kafka_franz: {topics: [work], consumer_group: copy, heartbeat_interval: 200ms}}
                output: {kafka_franz: {topic: done}}
                """);
        try (Admin admin = clients.admin()) {
            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .untilAsserted(() -> assertThat(admin.describeConsumerGroups(List.of("copy"))
                                    .all()
                                    .get()
                                    .get("copy")
                                    .members())
                            .map(member -> member.assignment().topicPartitions().size())
                            .containsExactly(2, 2, 2));
        }

        Topics.writeNumbered(clients, "work", 6, 6, 600);

        await().atMost(Topics.PATIENCE).until(() -> Topics.committed(clients, "copy") == 600);
        assertThat(Topics.read(clients, done)).containsExactlyInAnyOrderElementsOf(Topics.numbers(0, 600));
    }

    @Test
    void ordersThatWouldHarmTheClusterAreRefused() throws Exception {
        Clusters.createTopic(clients, "needs-three", 1, 3, Map.of());

        assertThat(nodes.cli().failure("cluster remove 3")).contains("has 3 replicas, and 2 nodes would be left");
        assertThat(nodes.cli().failure("cluster remove 9")).contains("node 9 is not a member");
        assertThat(nodes.cli().failure("cluster add --replace " + nodes.peer(2)))
                .contains("node 2 is running");
        assertThat(nodes.cli().failure("cluster add 4" + nodes.peer(2).substring(1)))
                .contains("is the address of node 2");
        assertThat(nodes.cli().failure("topic create wide -r 5")).contains("not possible with 3 nodes");
    }

    @Test
    void aNodeThatDoesNotBelongIsRefusedByName(@TempDir Path elsewhere) {
        String others = nodes.peer(1) + "," + nodes.peer(3) + ",";
        String twin = "2@" + Ports.LOOPBACK + ":" + Ports.free();
        Weir.builder()
                .dataDir(elsewhere.resolve("foreign"))
                .set("node_id", "2")
                .start()
                .close();
        String swapped = "3" + nodes.peer(1).substring(1) + ",1" + nodes.peer(3).substring(1) + ",";

        assertThat(refusalOf(elsewhere.resolve("empty"), others + twin))
                .contains("node id 2 is in use by a running node");
        assertThat(refusalOf(elsewhere.resolve("foreign"), others + twin))
                .contains("the data directory of node 2 is of cluster");
        assertThat(refusalOf(elsewhere.resolve("empty"), swapped + twin)).contains("give node 1 the address of node 3");
        // The refusal has left it as it was.
        Weir.builder().dataDir(elsewhere.resolve("foreign")).start().close();
    }

    private static String refusalOf(Path directory, String peers) {
        try (Weir stranger = Weir.builder()
                .dataDir(directory)
                .set("node_id", "2")
                .set("peers", peers)
                .start()) {
            return stranger.refusal()
                    .toCompletableFuture()
                    .orTimeout(1, TimeUnit.MINUTES)
                    .join();
        }
    }
}
