package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.FileDamage;
import dev.weir.harness.Program;
import dev.weir.harness.ScratchDirectory;
import dev.weir.harness.WeirProcess;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A damaged replica mends itself, and loses nothing that the cluster acknowledged. */
class ClusterRepairTest {
    private static final String TOPIC = "payments";
    private static final TopicPartition PARTITION = new TopicPartition(TOPIC, 0);

    @TempDir
    Path directory;

    private Nodes nodes;
    private final List<String> written = new ArrayList<>();

    private void start(int size, Map<String, String> topicSettings, String scrubIntervalMillis) throws Exception {
        nodes = Nodes.started(
                directory,
                size,
                (id, node) -> node.set("journal_checkpoint_bytes", "262144")
                        .set("raft_journal_bytes", "16384")
                        .set("log_compaction_interval_ms", id == 3 ? "200" : "3600000")
                        .set("storage_scrub_interval_ms", scrubIntervalMillis));
        nodes.awaitHealthy();
        Clusters.createTopic(nodes.clients(), TOPIC, 1, size, topicSettings);
    }

    private void start(int size) throws Exception {
        start(size, Map.of("segment.bytes", "65536"), "86400000");
    }

    @AfterEach
    void stop() {
        nodes.close();
    }

    private void write(int records) throws Exception {
        try (var producer = nodes.clients().producer(Map.of("batch.size", 2048))) {
            List<Future<RecordMetadata>> sent = new ArrayList<>();
            for (int left = records; left > 0; left--) {
                String value = "pay=" + written.size() + ";" + "x".repeat(100);
                written.add(value);
                sent.add(producer.send(new ProducerRecord<>(TOPIC, value.getBytes(UTF_8), value.getBytes(UTF_8))));
            }
            for (Future<RecordMetadata> record : sent) {
                record.get();
            }
        }
    }

    private FileDamage.Place placeOf(int node, String suffix, String text) {
        return await().atMost(Clusters.PATIENCE)
                .ignoreExceptions()
                .until(() -> FileDamage.find(nodes.dataOf(node), suffix, text), Objects::nonNull);
    }

    /** Through each node in turn, since only a leader's files are read. */
    private void assertEveryReplicaHasAll(List<Integer> ids) throws Exception {
        for (int node : ids) {
            nodes.awaitHealthy();
            try (Admin admin = nodes.clients().admin()) {
                Clusters.moveLeader(admin, PARTITION, node);
            }
            assertThat(Clusters.readAll(nodes.clients(), PARTITION)).isEqualTo(written);
        }
        for (int node : ids) {
            await().atMost(Clusters.PATIENCE)
                    .until(() -> FileDamage.filesIn(nodes.dataOf(node), "").stream()
                            .noneMatch(file -> file.toString().contains(".damaged")));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReplicaWhoseJournalIsCutOrMissingDoesNotVoteUntilItHasCaughtUp(boolean cut) throws Exception {
        start(3);
        write(20);
        nodes.stop(3);
        write(10);
        nodes.stop(2);
        nodes.stop(1);
        FileDamage.Place place = placeOf(2, ".journal", "pay=20;");
        if (cut) {
            place.cut();
        } else {
            Files.delete(place.file());
        }

        nodes.start(2);
        nodes.start(3);
        await().atMost(Clusters.PATIENCE)
                .ignoreExceptions()
                .during(Duration.ofSeconds(3))
                .until(() -> nodes.cli()
                        .run("cluster status")
                        .out()
                        .contains("no leader, and damaged on node 2: " + place.file()));
        nodes.start(1);

        assertEveryReplicaHasAll(List.of(2, 3));
    }

    @Test
    void aConsumerGetsPastAFlippedBitOnTheLeader() throws Exception {
        start(3);
        write(3000);
        int leader = Clusters.leaderOf(nodes.clients(), PARTITION);
        FileDamage.Place place = placeOf(leader, ".log", "pay=100;");
        byte[] sound = Files.readAllBytes(place.file());
        place.flip(3);

        assertThat(Clusters.readAll(nodes.clients(), PARTITION)).isEqualTo(written);
        await().atMost(Clusters.PATIENCE).until(() -> Arrays.equals(Files.readAllBytes(place.file()), sound));
    }

    @Test
    void aDiskIsReplacedAlthoughTheLeaderHasDamageThatNobodyHasRead() throws Exception {
        start(3);
        write(6000);
        int leader = Clusters.leaderOf(nodes.clients(), PARTITION);
        int lost = leader % 3 + 1;
        placeOf(leader, ".log", "pay=100;").flip(3);
        nodes.stop(lost);
        new ScratchDirectory(nodes.dataOf(lost)).close();

        nodes.cli().out("cluster add --replace --no-wait " + nodes.peer(lost));
        nodes.start(lost);

        assertEveryReplicaHasAll(List.of(lost, leader));
    }

    /** Only node 3 compacts here, so the others have the same records in other files. */
    @Test
    void aReplicaWithASegmentThatNoOtherHasIsMadeAgain() throws Exception {
        start(3, Map.of("segment.bytes", "16384", "cleanup.policy", "compact"), "500");
        try (var producer = nodes.clients().producer(Map.of())) {
            producer.send(new ProducerRecord<>(TOPIC, "key".getBytes(UTF_8), "superseded".getBytes(UTF_8)))
                    .get();
            producer.send(new ProducerRecord<>(TOPIC, "key".getBytes(UTF_8), "latest".getBytes(UTF_8)))
                    .get();
        }
        written.add("latest");
        write(400);
        FileDamage.Place place = placeOf(3, "-0-1.log", "latest");
        Path vote = place.file().getParent().resolveSibling("vote");
        int token = ByteBuffer.wrap(Files.readAllBytes(vote)).getInt(8);
        place.flip(0);

        await().atMost(Clusters.PATIENCE)
                .ignoreExceptions()
                .until(() -> ByteBuffer.wrap(Files.readAllBytes(vote)).getInt(8) != token);
        placeOf(3, "-0-1.log", "latest");
        assertEveryReplicaHasAll(List.of(3));
    }

    @ParameterizedTest
    @ValueSource(strings = {"vote", "journal.manifest"})
    void everyLaneOfANodeIsCopiedAfreshWithItsUsersAndOffsets(String name) throws Exception {
        start(3);
        write(3000);
        nodes.cli().out("topic consume payments -g readers -n 100");
        nodes.stop(2);
        for (Path file : FileDamage.filesIn(nodes.dataOf(2), "/" + name)) {
            Files.delete(file);
        }
        nodes.start(2);

        assertEveryReplicaHasAll(List.of(2));
        nodes.stop(1);
        assertThat(nodes.cli().out("topic consume payments -g readers -n 1").strip())
                .isEqualTo(written.get(100));
    }

    @Test
    void theOnlyReplicaOfALaneIsRepairedByTheCommand() throws Exception {
        start(3);
        write(10);
        TopicPartition single =
                Clusters.createTopic(nodes.clients(), "single", 1, 1, Map.of()).get(0);
        for (String value : List.of("first", "second", "third")) {
            nodes.cli().piping(value + " of the single\n").out("topic produce single");
        }
        int holder = Clusters.leaderOf(nodes.clients(), single);
        nodes.stop(holder);
        placeOf(holder, ".journal", "second of the single").flip(0);
        placeOf(holder, ".journal", "econd of the single").flip(0);
        placeOf(holder, ".journal", "pay=5;").flip(0);

        Program.Result result = WeirProcess.fromClassPath()
                .with(
                        "storage",
                        "repair",
                        "--yes",
                        "--data-dir",
                        nodes.dataOf(holder).toString())
                .run();

        assertThat(result.orThrow()).containsPattern("single +0 +1 +1 +lost").doesNotContain(TOPIC);
        assertThat(result.err()).contains("Start this node, and it repairs that lane from them");
        nodes.start(holder);
        assertEveryReplicaHasAll(List.of(holder));
        assertThat(Clusters.readAll(nodes.clients(), single))
                .containsExactly("first of the single", "third of the single");
    }

    @Test
    void aLaneWhoseOnlyReplicaIsGoneIsNamedAndBeginsAgainOnlyWhenAsked() throws Exception {
        start(3);
        TopicPartition single =
                Clusters.createTopic(nodes.clients(), "single", 1, 1, Map.of()).get(0);
        nodes.cli().piping("first of the single\n").out("topic produce single");
        int holder = Clusters.leaderOf(nodes.clients(), single);
        Path lane = placeOf(holder, ".journal", "first of the single")
                .file()
                .getParent()
                .getParent();
        String recover = "cluster recover " + lane.getFileName();
        nodes.stop(holder);
        assertThat(nodes.cli().run(recover).err()).contains("Start every node");
        new ScratchDirectory(lane).close();
        nodes.start(holder);

        await().atMost(Clusters.PATIENCE)
                .until(() -> nodes.cli().run("cluster status").out().contains("weir " + recover));
        nodes.cli().out(recover);
        nodes.awaitHealthy();
        nodes.cli().piping("second\n").out("topic produce single");
        assertThat(Clusters.readAll(nodes.clients(), single)).containsExactly("second");
    }

    @Test
    void theSoundOneOfTwoNodesGoesOnAndFillsTheOther() throws Exception {
        start(2);
        write(300);
        nodes.stop(2);
        for (Path journal : FileDamage.filesIn(nodes.dataOf(2), ".journal")) {
            Files.delete(journal);
        }
        nodes.start(2);

        assertEveryReplicaHasAll(List.of(1, 2));
    }
}
