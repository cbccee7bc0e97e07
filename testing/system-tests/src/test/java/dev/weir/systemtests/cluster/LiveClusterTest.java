package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.FileDamage;
import dev.weir.harness.HttpCalls;
import dev.weir.harness.Ports;
import dev.weir.systemtests.Scrape;
import dev.weir.systemtests.Topics;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an operator sees of a cluster, and changes while it runs. */
class LiveClusterTest {
    @TempDir
    Path directory;

    private final Map<String, String> startSettings = new HashMap<>();
    private Nodes nodes;

    /** A new cluster must become ready by itself. */
    @BeforeEach
    void start() {
        nodes = Nodes.started(directory, 3, (id, node) -> startSettings.forEach(node.http(Ports.LOOPBACK + ":0")::set));
        List.of(1, 2, 3).forEach(this::awaitReady);
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    private String readiness(int node) throws Exception {
        HttpResponse<String> answer = HttpCalls.get(nodes.node(node).httpUrl() + "/ready");
        return answer.statusCode() + " " + answer.body().strip();
    }

    private void awaitReady(int node) {
        eventually(() -> assertThat(readiness(node)).isEqualTo("200 OK"));
    }

    private Scrape scrape(int node) throws Exception {
        return Scrape.of(nodes.node(node).httpUrl());
    }

    private double total(List<Integer> ids, String metric, String... labels) throws Exception {
        double total = 0;
        for (int id : ids) {
            total += scrape(id).values(metric, labels).stream()
                    .mapToDouble(Double::doubleValue)
                    .sum();
        }
        return total;
    }

    private static void eventually(ThrowingRunnable assertion) {
        await().atMost(Clusters.PATIENCE)
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(20))
                .untilAsserted(assertion);
    }

    private void write(TopicPartition partition, int kilobytes) throws Exception {
        Topics.write(nodes.clients(), partition, "none", Collections.nCopies(kilobytes, "x".repeat(1024)));
    }

    /** Goes on until the leader has cut its journal, so that a node which was down must copy. Returns the count of records. */
    private int writeBeyondTheJournal(TopicPartition partition, int kilobytes) throws Exception {
        write(partition, kilobytes);
        int records = kilobytes;
        double bytes = 0;
        double entries = 0;
        for (boolean cut = false; !cut; records += 20) {
            assertThat(records).as("records written with no cut").isLessThan(100_000);
            write(partition, 20);
            double bytesBefore = bytes;
            double entriesBefore = entries;
            bytes = 0;
            entries = 0;
            for (int id : nodes.running()) {
                Scrape scrape = scrape(id);
                bytes += scrape.values("weir_replica_lag_bytes").stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
                entries += scrape.values("weir_replica_lag_entries").stream()
                        .mapToDouble(Double::doubleValue)
                        .sum();
            }
            // Bytes count only while the journal has them. A low figure alone could be an old one, or a new leader's.
            cut = entries > entriesBefore && bytes < bytesBefore;
        }
        return records;
    }

    @Test
    void anAddedNodeGetsPartitionsOnlyWhileTheBalancerIsOn() throws Exception {
        Clusters.createTopic(nodes.clients(), "spread", 12, 3, Map.of());
        Callable<Long> ledByNewcomer = () -> Clusters.describe(nodes.clients(), "spread").stream()
                .filter(partition -> partition.replicas().get(0).id() == 4)
                .count();
        nodes.cli().out("cluster config set partition_autobalancing_enabled=false");
        nodes.cli().out("cluster add --no-wait " + nodes.peer(4));
        nodes.start(4);
        nodes.awaitHealthy();
        assertThat(total(nodes.running(), "weir_node_moves_completed_total", "kind=partition"))
                .isZero();

        nodes.cli().out("cluster config set partition_autobalancing_enabled=true");

        eventually(() -> assertThat(ledByNewcomer.call()).isEqualTo(3));
        eventually(() -> assertThat(total(nodes.running(), "weir_node_moves_completed_total", "kind=partition"))
                .isEqualTo(3));
    }

    @Test
    void aDeadNodeShowsEverywhereAndTheOthersStayReady() throws Exception {
        TopicPartition safe = Clusters.createTopic(nodes.clients(), "safe", 1, 3, Map.of("min.insync.replicas", "3"))
                .get(0);
        Clusters.createTopic(nodes.clients(), "single", 3, 1, Map.of());
        TopicPartition busy =
                Clusters.createTopic(nodes.clients(), "busy", 1, 3, Map.of()).get(0);
        nodes.awaitHealthy();
        assertThat(scrape(1).values("weir_cluster_node_up")).containsExactly(1.0, 1.0, 1.0);
        assertThat(scrape(1).sum("weir_cluster_partitions_under_replicated")).isZero();
        int dead = Clusters.leaderOf(nodes.clients(), safe);
        List<Integer> rest = Stream.of(1, 2, 3).filter(id -> id != dead).toList();
        double changes = total(rest, "weir_node_leader_changes_total");

        nodes.stop(dead);
        write(busy, 100);

        for (int id : rest) {
            eventually(() -> {
                Scrape scrape = scrape(id);
                assertThat(scrape.sum("weir_cluster_node_up", "node_id=" + dead))
                        .isZero();
                assertThat(scrape.sum("weir_cluster_node_up")).isEqualTo(2);
                assertThat(scrape.sum("weir_cluster_partitions_without_leader", "topic=single"))
                        .isEqualTo(1);
                assertThat(scrape.sum("weir_cluster_partitions_without_leader", "topic=safe"))
                        .isZero();
                assertThat(scrape.sum("weir_cluster_partitions_under_replicated"))
                        .isEqualTo(2);
                assertThat(scrape.sum("weir_cluster_partitions_under_min_isr")).isEqualTo(1);
                assertThat(scrape.sum("weir_cluster_lanes_under_replicated", "role=metadata"))
                        .isEqualTo(1);
            });
            assertThat(readiness(id)).isEqualTo("200 OK");
        }
        assertThat(total(rest, "weir_node_leader_changes_total")).isGreaterThan(changes);
        eventually(() -> assertThat(total(rest, "weir_replica_lag_seconds", "node_id=" + dead))
                .isPositive());
        assertThat(total(rest, "weir_replica_lag_bytes", "node_id=" + dead)).isBetween(102_400.0, 204_800.0);
        assertThat(total(rest, "weir_replica_lag_entries", "node_id=" + dead)).isPositive();

        nodes.stop(rest.get(1));
        eventually(() -> assertThat(scrape(rest.get(0)).sum("weir_cluster_partitions_without_leader", "topic=safe"))
                .isEqualTo(1));
        assertThat(readiness(rest.get(0))).as("without a majority").isEqualTo("200 OK");

        nodes.start(dead);
        awaitReady(dead);
        assertThat(scrape(dead).sum("weir_cluster_node_up", "node_id=" + rest.get(1)))
                .isZero();
    }

    @Test
    void aNodeIsNotReadyWhileItCopiesAtARateThatIsRaisedMeanwhile() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(nodes.clients(), "t", 1, 3, Map.of()).get(0);
        nodes.awaitHealthy();
        nodes.stop(3);
        nodes.cli().out("cluster config set raft_journal_bytes=16384 raft_copy_bytes_per_second=1024 num.partitions=4");
        writeBeyondTheJournal(partition, 2000);

        // It learns the cluster's rate only with the metadata, and so small a copy could be over by then.
        startSettings.put("raft_copy_bytes_per_second", "1024");

        nodes.start(3);
        eventually(() ->
                assertThat(scrape(3).sum("weir_node_copy_remaining_bytes")).isPositive());
        await().during(Duration.ofSeconds(1))
                .atMost(Clusters.PATIENCE)
                .until(() -> readiness(3).matches("503 The node is catching up: lane \\d+ is being copied"));
        assertThat(scrape(3).sum("weir_node_ready")).isZero();
        assertThat(nodes.cli().out("cluster config get num.partitions")).containsPattern("4 +cluster +true +1,2,3");

        assertThat(nodes.cli().out("cluster config set raft_copy_bytes_per_second=1000000000 --node 3"))
                .containsPattern("1000000000 +node +true +3");
        awaitReady(3);
        assertThat(nodes.cli().out("cluster config get raft_copy_bytes_per_second"))
                .containsPattern("1024 +cluster +true +1,2\n");
        eventually(() ->
                assertThat(total(List.of(1, 2, 3), "weir_replica_lag_bytes")).isZero());
    }

    @Test
    void aRollingRestartThatTrustsReadinessFailsNoWrite() throws Exception {
        List<TopicPartition> partitions = Clusters.createTopic(nodes.clients(), "t", 3, 3, Map.of());
        nodes.cli().out("cluster config set raft_journal_bytes=16384 raft_copy_bytes_per_second=1000000");
        AtomicInteger acknowledged = new AtomicInteger();
        List<Exception> failures = new CopyOnWriteArrayList<>();
        int backlog = 0;
        ScheduledExecutorService writer = Executors.newSingleThreadScheduledExecutor();
        try (var producer = nodes.clients().producer(Map.of("request.timeout.ms", 4000, "delivery.timeout.ms", 6000))) {
            AtomicInteger sent = new AtomicInteger();
            var unused = writer.scheduleWithFixedDelay(
                    () -> {
                        var ignored = producer.send(
                                new ProducerRecord<>("t", sent.getAndIncrement() % 3, null, new byte[10]),
                                (stored, failure) -> {
                                    if (failure == null) {
                                        acknowledged.incrementAndGet();
                                    } else {
                                        failures.add(failure);
                                    }
                                });
                    },
                    0,
                    5,
                    TimeUnit.MILLISECONDS);
            for (int id = 1; id <= 3; id++) {
                nodes.stop(id);
                // The node stays down until the other two have shown that they can take writes.
                for (TopicPartition partition : partitions) {
                    assertThat(producer.send(new ProducerRecord<>("t", partition.partition(), null, new byte[1])))
                            .as("a write while node %d is down", id)
                            .succeedsWithin(Clusters.PATIENCE);
                    acknowledged.incrementAndGet();
                }
                if (id == 1) {
                    // It then needs longer to catch up than a write may take, and meanwhile answers clients.
                    backlog = writeBeyondTheJournal(partitions.get(0), 10_000);
                }
                nodes.start(id);
                awaitReady(id);
            }
            writer.shutdown();
            assertThat(writer.awaitTermination(1, TimeUnit.MINUTES)).isTrue();
        } finally {
            writer.shutdownNow();
        }

        assertThat(failures).isEmpty();
        assertThat(partitions.stream()
                        .mapToInt(partition ->
                                Clusters.readAll(nodes.clients(), partition).size())
                        .sum())
                .isEqualTo(acknowledged.get() + backlog);
        assertThat(acknowledged).hasValueGreaterThan(500);
    }

    @Test
    void movesAndRepairsAreCounted() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(nodes.clients(), "t", 1, 3, Map.of()).get(0);
        Topics.write(nodes.clients(), partition, "none", List.of("precious"));
        nodes.awaitHealthy();
        nodes.stop(3);
        Files.delete(FileDamage.find(nodes.dataOf(3), ".journal", "precious").file());
        nodes.start(3);
        awaitReady(3);
        eventually(() -> assertThat(scrape(3).sum("weir_storage_repairs_total", "kind=replica"))
                .isEqualTo(1));
        assertThat(scrape(3).sum("weir_storage_damage_found_total")).isEqualTo(1);
        assertThat(scrape(3).sum("weir_storage_stopped_lanes")).isZero();
        List<Integer> old = List.of(1, 2, 3);
        double before = total(old, "weir_node_moves_completed_total", "kind=lane");

        nodes.start(4);
        assertThat(readiness(4)).startsWith("503 ");
        nodes.cli().out("cluster add --no-wait " + nodes.peer(4));
        eventually(() -> assertThat(total(old, "weir_node_moves_completed_total", "kind=lane"))
                .isGreaterThan(before));
        awaitReady(4);
        eventually(() ->
                assertThat(scrape(4).sum("weir_cluster_moves", "kind=lane")).isZero());
    }
}
