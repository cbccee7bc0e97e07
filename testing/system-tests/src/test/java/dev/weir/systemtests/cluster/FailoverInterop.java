package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.Clients;
import dev.weir.harness.WeirProcess;
import dev.weir.harness.WeirProcessCluster;
import dev.weir.systemtests.Topics;
import dev.weir.systemtests.Wire;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.protocol.Errors;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** One cluster of three processes, which each test damages and mends. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class FailoverInterop {
    private WeirProcessCluster cluster;
    private Clients clients;

    @BeforeAll
    void prepare(@TempDir Path directory) throws IOException {
        cluster = WeirProcessCluster.withProxies(
                WeirProcess.fromClassPath(),
                directory,
                3,
                "--set=raft_journal_bytes=65536",
                "--set=raft_election_timeout_ms=1000");
        clients = cluster.clients();
    }

    @BeforeEach
    void mend() throws IOException {
        cluster.heal();
        cluster.startAll();
        Clusters.awaitHealthy(cluster);
    }

    @AfterAll
    void stop() throws IOException {
        cluster.close();
    }

    @Test
    void aDeleteHoldsThroughAKillAfterItsReplyAndOnAFollowerThatMissedIt() throws Exception {
        TopicPartition partition = Clusters.createTopic(clients, "trimmed", 1, 3, Map.of("segment.ms", "1"))
                .get(0);
        List<String> values = Topics.numbers(0, 900).stream()
                .map(number -> number + "x".repeat(1000))
                .toList();
        Topics.write(clients, partition, "none", values.subList(0, 300));
        int leader = Clusters.leaderOf(clients, partition);
        int follower = leader % 3 + 1;
        cluster.node(follower).kill();
        // The log's start passes all that the follower has, and the journal is cut past it too.
        for (int from = 300; from < 900; from += 100) {
            Topics.write(clients, partition, "none", values.subList(from, from + 100));
        }

        assertThat(new Wire(cluster.node(leader).bootstrapServers())
                        .deleteRecords(partition, 750)
                        .error())
                .isEqualTo(Errors.NONE);
        cluster.node(leader).kill();

        cluster.node(follower).start();
        assertThat(Topics.read(clients, partition)).isEqualTo(values.subList(750, 900));
        mend();
        try (Admin admin = clients.admin()) {
            Clusters.moveLeader(admin, partition, follower);
        }
        assertThat(Topics.read(clients, partition)).isEqualTo(values.subList(750, 900));
        assertThat(new Wire(cluster.node(follower).bootstrapServers())
                        .fetch(partition, 749)
                        .errorCode())
                .isEqualTo(Errors.OFFSET_OUT_OF_RANGE.code());
    }

    @Test
    void aLeaderThatIsCutOffStopsAnsweringAndSaysWhomItWaitsFor() throws Exception {
        TopicPartition partition =
                Clusters.createTopic(clients, "cut", 1, 3, Map.of()).get(0);
        int leader = Clusters.leaderOf(clients, partition);
        BrokerProcess alone = cluster.node(leader);
        try (var producer = clients.producer(Map.of("retries", 0, "enable.idempotence", false))) {
            producer.send(new ProducerRecord<>("cut", new byte[1])).get();
            cluster.isolate(leader);

            // It may have reached no other node, or all of them.
            assertThatThrownBy(() -> producer.send(new ProducerRecord<>("cut", new byte[1]))
                            .get())
                    .cause()
                    .isInstanceOf(RetriableException.class);
        }

        assertThat(new Wire(alone.bootstrapServers()).fetch(partition, 0).errorCode())
                .isEqualTo(Errors.NOT_LEADER_OR_FOLLOWER.code());
        await().atMost(Topics.PATIENCE)
                .untilAsserted(
                        () -> assertThat(alone.log())
                                .containsPattern(
                                        "No leader for lanes \\[0, 1, .*which wait for node \\d \\(it has stopped answering\\) and node \\d"));
    }

    @Test
    void aRollingRestartUnderLoadNeitherFailsNorRepeatsAWrite() throws Exception {
        Clusters.createTopic(clients, "rolling", 6, 3, Map.of());
        AtomicBoolean stopped = new AtomicBoolean();
        // Without idempotence, any write whose outcome was unknown would be there twice.
        var writing = new FutureTask<>(() -> {
            int sent = 0;
            try (var producer = clients.producer(Map.of("enable.idempotence", false, "linger.ms", 0))) {
                for (; !stopped.get(); sent++) {
                    producer.send(new ProducerRecord<>(
                                    "rolling",
                                    sent % 6,
                                    null,
                                    Integer.toString(sent).getBytes(UTF_8)))
                            .get();
                    Thread.sleep(2);
                }
            }
            return sent;
        });
        new Thread(writing).start();
        Set<String> read = new HashSet<>();
        try (var consumer = clients.consumer(Map.of("group.id", "rolling", "enable.auto.commit", true))) {
            consumer.subscribe(List.of("rolling"));
            for (BrokerProcess node : cluster.nodes()) {
                Topics.take(consumer, 1).forEach(record -> read.add(Topics.value(record)));
                assertThat(node.stop()).isZero();
                mend();
            }
            stopped.set(true);
            List<String> written = Topics.numbers(0, writing.get());
            Topics.take(consumer, written.size() - read.size()).forEach(record -> read.add(Topics.value(record)));

            assertThat(read).isEqualTo(Set.copyOf(written));
            assertThat(consumer.endOffsets(consumer.assignment()).values().stream()
                            .mapToLong(end -> end)
                            .sum())
                    .isEqualTo(written.size());
            assertThat(consumer.groupMetadata().generationId())
                    .as("the group outlived its coordinators")
                    .isOne();
        } finally {
            stopped.set(true);
        }
    }
}
