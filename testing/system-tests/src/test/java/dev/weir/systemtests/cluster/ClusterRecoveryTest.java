package dev.weir.systemtests.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.harness.FileDamage;
import dev.weir.harness.ScratchDirectory;
import dev.weir.nodesettings.RecoveryFiles;
import dev.weir.nodesettings.RecoveryOrder;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code weir cluster recover} on real nodes. The simulation has it under faults, and with survivors whose copies differ. */
class ClusterRecoveryTest {
    @TempDir
    Path directory;

    private Nodes nodes;

    @AfterEach
    void stop() {
        nodes.close();
    }

    @Test
    void theSurvivorsGoOnWithoutLostNodesWhoseDirectoriesNeverComeBack() throws Exception {
        nodes = Nodes.started(directory, 4, (id, node) -> {});
        nodes.awaitHealthy();
        List<TopicPartition> replicated = Clusters.createTopic(nodes.clients(), "replicated", 4, 3, Map.of());
        List<TopicPartition> single = Clusters.createTopic(nodes.clients(), "single", 4, 1, Map.of());
        Map<TopicPartition, List<String>> expected = new HashMap<>();
        for (TopicPartition partition :
                Stream.concat(replicated.stream(), single.stream()).toList()) {
            Topics.write(nodes.clients(), partition, "none", List.of("before"));
            boolean isLost = single.contains(partition) && Clusters.leaderOf(nodes.clients(), partition) > 2;
            expected.put(partition, isLost ? List.of("after") : List.of("before", "after"));
        }
        nodes.awaitHealthy();
        assertThat(nodes.cli().run("cluster recover --yes").err()).contains("nothing to recover");
        nodes.stop(4);
        nodes.stop(3);

        assertThat(nodes.cli().failure("cluster recover --lost 3 --yes")).contains("node 4 does not answer");
        assertThat(nodes.cli().failure("cluster recover --lost 2,3,4 --yes")).contains("node 2 is running");
        assertThat(nodes.cli().failure("cluster recover --lost 3,4,9 --yes")).contains("node 9 is not a member");
        assertThat(nodes.cli().run("cluster recover --lost 3,4").err()).contains("no terminal to ask on");
        assertThat(new CliFixture(nodes.clients().bootstrapServers(), "n\n", true)
                        .run("cluster recover --lost 3,4")
                        .err())
                .contains("Nothing was changed");
        assertThat(nodes.cli().out("cluster recover --lost 3,4 --dry-run"))
                .containsPattern("0 +metadata +[12] +20\\S+Z +its last writes may be lost")
                .containsPattern("replicated +[\\d,]+ +its last writes may be lost")
                .containsPattern("single +\\d,\\d +all is lost");
        assertThat(nodes.dataOf(1).resolve("lost")).doesNotExist();

        nodes.cli().out("cluster recover --lost 3,4 --yes --max-wait 60");
        for (TopicPartition partition : expected.keySet()) {
            Topics.write(nodes.clients(), partition, "none", List.of("after"));
        }
        assertThat(nodes.start(3).refusal().toCompletableFuture().get(60, TimeUnit.SECONDS))
                .contains("recovered without node 3");
        nodes.stop(3);

        for (int id : List.of(3, 4)) {
            new ScratchDirectory(nodes.dataOf(id)).close();
            nodes.start(id);
        }
        nodes.awaitHealthy();
        assertThat(nodes.dataOf(4).resolve("lost"))
                .hasSameBinaryContentAs(nodes.dataOf(1).resolve("lost"));
        assertThat(Clusters.describe(nodes.clients(), "replicated"))
                .allSatisfy(partition -> assertThat(partition.isr()).hasSize(3));
        expected.forEach((partition, values) -> assertThat(Clusters.readAll(nodes.clients(), partition))
                .as("%s", partition)
                .isEqualTo(values));
    }

    @Test
    void aRestartedSurvivorOfDamagedJournalsTakesOneOrderThroughItsDirectory() throws Exception {
        nodes = Nodes.started(directory, 3, (id, node) -> {});
        nodes.awaitHealthy();
        TopicPartition partition = Clusters.createTopic(nodes.clients(), "payments", 1, 3, Map.of())
                .get(0);
        Topics.write(nodes.clients(), partition, "none", List.of("first", "second"));
        nodes.cli().out("topic consume payments -g readers -n 1");
        var abandoned = transactional();
        abandoned.send(new ProducerRecord<>("payments", "open".getBytes(UTF_8))).get();
        abandoned.sendOffsetsToTransaction(Map.of(partition, new OffsetAndMetadata(2)), groupOf("readers"));
        nodes.awaitHealthy();
        nodes.stop(1);
        Topics.write(nodes.clients(), partition, "none", List.of("only on the damaged nodes"));
        for (int id : List.of(2, 3)) {
            nodes.stop(id);
            for (Path journal : FileDamage.filesIn(nodes.dataOf(id), ".journal")) {
                Files.delete(journal);
            }
        }
        abandoned.close(Duration.ZERO);
        String recover = "cluster recover --data-dir " + nodes.dataOf(2);
        assertThat(new CliFixture("127.0.0.1:1", "", false).failure(recover + " --yes --timeout 1"))
                .contains("No node of a cluster runs");
        assertThat(nodes.dataOf(2).resolve(RecoveryOrder.ORDER_FILE)).doesNotExist();

        List.of(1, 2, 3).forEach(nodes::start);
        String plan = await().atMost(Clusters.PATIENCE)
                .until(() -> answerTo("/"), answer -> answer.containsKey(RecoveryOrder.PLAN))
                .get(RecoveryOrder.PLAN);
        nodes.stop(1);
        nodes.start(1);
        await().atMost(Clusters.PATIENCE).until(() -> answerTo("/").containsKey(RecoveryOrder.PLAN));
        assertThat(answerTo("/" + plan).get(RecoveryOrder.REFUSAL))
                .as("an order from before a restart")
                .contains("has changed since the plan");

        assertThat(nodes.cli().out(recover + " --yes")).containsPattern("payments +0 +its last writes may be lost");
        nodes.awaitHealthy();
        try (var producer = transactional()) {
            producer.send(new ProducerRecord<>("payments", "committed".getBytes(UTF_8)))
                    .get();
            producer.commitTransaction();
        }
        try (var consumer =
                nodes.clients().consumer(Map.of("isolation.level", "read_committed", "group.id", "readers"))) {
            consumer.assign(List.of(partition));
            assertThat(Topics.take(consumer, 2)).map(Topics::value).containsExactly("second", "committed");
        }
        assertThat(Clusters.readAll(nodes.clients(), partition))
                .containsExactly("first", "second", "open", "committed");
    }

    /** Its transaction would not time out during the test. */
    private KafkaProducer<byte[], byte[]> transactional() {
        var producer = nodes.clients().producer(Map.of("transactional.id", "till", "transaction.timeout.ms", 600_000));
        producer.initTransactions();
        producer.beginTransaction();
        return producer;
    }

    private ConsumerGroupMetadata groupOf(String name) {
        try (var consumer = nodes.clients().consumer(Map.of("group.id", name))) {
            return consumer.groupMetadata();
        }
    }

    private Map<String, String> answerTo(String order) throws Exception {
        RecoveryFiles.put(nodes.dataOf(1).resolve(RecoveryOrder.ORDER_FILE), Map.of(RecoveryOrder.SETTING, order));
        return await().atMost(Clusters.PATIENCE)
                .until(
                        () -> RecoveryFiles.take(nodes.dataOf(1).resolve(RecoveryOrder.ANSWER_FILE)),
                        answer -> !answer.isEmpty());
    }
}
