package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.FileDamage;
import dev.weir.harness.Program;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Batches that stay in shared files, on a real file system and in processes that are killed. */
@EnabledOnOs(OS.LINUX)
class HeavyTrafficTest {
    private static final TopicPartition KEPT = new TopicPartition("kept", 0);
    private static final TopicPartition DELETED = new TopicPartition("deleted", 0);
    private static final int RECORD_BYTES = 100_000;
    private static final int RECORDS = 400;
    private static final long TOPIC_BYTES = (long) RECORDS * RECORD_BYTES;

    @TempDir
    Path directory;

    @Test
    void aLoneNodeKeepsThemThroughAKillAndGivesTheirSpaceBack() throws Exception {
        try (BrokerProcess node = WeirProcess.serve(WeirProcess.fromClassPath(), directory, "--set", "shards=1")) {
            node.start();
            createTopics(node.clients(), 1);
            write(node.clients(), 0, RECORDS);
            node.kill();
            node.start();
            assertWhole(node.clients(), DELETED);

            deleteAndAwaitSpace(node.clients(), directory);
            node.kill();
            node.start();
            assertWhole(node.clients(), KEPT);
        }
    }

    @Test
    void aReplicaThatWasAwayIsCopiedFromThemAndEveryReplicaServesThem() throws Exception {
        try (var cluster = WeirProcessCluster.of(
                WeirProcess.fromClassPath(),
                directory,
                3,
                "--set",
                "shards=1",
                "--set",
                "raft_journal_bytes=16384",
                "--set",
                "journal_checkpoint_bytes=8388608")) {
            cluster.startAll();
            Clusters.awaitHealthy(cluster);
            createTopics(cluster.clients(), 3);
            write(cluster.clients(), 0, RECORDS / 4);
            cluster.node(3).kill();
            write(cluster.clients(), RECORDS / 4, RECORDS);
            cluster.startAll();
            Clusters.awaitHealthy(cluster);

            deleteAndAwaitSpace(cluster.clients(), cluster.directoryOf(2));
            for (int node : cluster.ids()) {
                try (Admin admin = cluster.clients().admin()) {
                    Clusters.moveLeader(admin, KEPT, node);
                }
                assertWhole(cluster.clients(), KEPT);
            }
        }
    }

    private static void createTopics(Clients clients, int replicas) throws Exception {
        Clusters.createTopic(clients, KEPT.topic(), 1, replicas, Map.of());
        Clusters.createTopic(clients, DELETED.topic(), 1, replicas, Map.of());
    }

    private static void write(Clients clients, int from, int to) throws Exception {
        try (var producer = clients.producer(Map.of())) {
            List<Future<?>> sent = new ArrayList<>();
            for (int number = from; number < to; number++) {
                for (TopicPartition partition : List.of(KEPT, DELETED)) {
                    sent.add(producer.send(new ProducerRecord<>(
                            partition.topic(), valueOf(partition, number).getBytes(UTF_8))));
                }
            }
            for (Future<?> acknowledgement : sent) {
                acknowledgement.get();
            }
        }
    }

    private static String valueOf(TopicPartition partition, int number) {
        return "%-10s%10d".formatted(partition.topic(), number).repeat(RECORD_BYTES / 20);
    }

    private static void assertWhole(Clients clients, TopicPartition partition) {
        List<String> values = Clusters.readAll(clients, partition);
        assertThat(values.size()).isEqualTo(RECORDS);
        assertThat(IntStream.range(0, RECORDS)
                        .filter(number -> !values.get(number).equals(valueOf(partition, number))))
                .isEmpty();
    }

    private static void deleteAndAwaitSpace(Clients clients, Path node) throws Exception {
        assertThat(FileDamage.filesIn(node, ".shared")).isNotEmpty();
        long before = bytesIn(node);
        try (Admin admin = clients.admin()) {
            admin.deleteTopics(List.of(DELETED.topic())).all().get();
        }
        await().atMost(Clusters.PATIENCE)
                .untilAsserted(() -> assertThat(bytesIn(node)).isLessThan(before - TOPIC_BYTES * 9 / 10));
    }

    /** A file may go while it counts, so its exit code means nothing. */
    private static long bytesIn(Path directory) throws Exception {
        return 1024
                * Long.parseLong(Program.of("du", "-sk", directory.toString())
                        .run()
                        .out()
                        .split("\\s", 2)[0]);
    }
}
