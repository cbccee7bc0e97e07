package dev.weir.systemtests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.weir.embedded.storage.AdoptionPlan;
import dev.weir.embedded.storage.TopicAdoption;
import dev.weir.harness.FileDamage;
import dev.weir.harness.ScratchDirectory;
import dev.weir.nodesettings.NodeSettings;
import dev.weir.settings.SettingAssignment;
import dev.weir.settings.SettingSource;
import dev.weir.settings.Settings;
import dev.weir.systemtests.CliFixture;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TieredClusterInterop {
    @Test
    void aNewLeaderCarriesOnAndANewReplicaCopiesOnlyTheTail(@TempDir Path directory) throws Exception {
        Path store = directory.resolve("store");
        try (var nodes = Nodes.started(
                        directory,
                        3,
                        (id, node) -> node.set("cloud_storage_url", "file://" + store)
                                .set("cloud_storage_orphan_age_ms", "1000")
                                .set("log_retention_check_interval_ms", "100")
                                .set("raft_journal_bytes", "4096")
                                .set("journal_checkpoint_bytes", "8192"));
                Admin admin = nodes.clients().admin()) {
            Map<String, String> tiered =
                    Map.of("remote.storage.enable", "true", "local.retention.bytes", "0", "segment.bytes", "1024");
            TopicPartition partition = Clusters.createTopic(nodes.clients(), "history", 1, 3, tiered)
                    .get(0);
            for (int round = 0; round < 9; round++) {
                Clusters.moveLeader(admin, partition, round / 3 + 1);
                Topics.write(nodes.clients(), partition, "none", Topics.numbers(100 * round, 100 * round + 100));
            }
            await().atMost(Topics.PATIENCE)
                    .ignoreExceptions()
                    .until(() -> count(store, ".segment") == 8 && count(directory, ".log") == 3);
            nodes.awaitHealthy();

            nodes.stop(2);
            new ScratchDirectory(nodes.dataOf(2)).close();
            nodes.cli().out("cluster add --replace --no-wait " + nodes.peer(2));
            // Were it to copy or replay the old segments, it could not drop them again without the store.
            Files.move(store, directory.resolve("away"));

            nodes.start(2);
            nodes.awaitHealthy();
            await().atMost(Topics.PATIENCE).until(() -> count(nodes.dataOf(2), ".log") == 1);
            new ScratchDirectory(store).close();
            Files.move(directory.resolve("away"), store);

            Clusters.moveLeader(admin, partition, 2);
            assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(Topics.numbers(0, 900));

            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(550)))
                    .all()
                    .get();
            nodes.stop(2);
            await().atMost(Duration.ofSeconds(30)).ignoreExceptions().until(() -> count(store, ".segment") == 3);
            assertThat(Topics.read(nodes.clients(), partition)).isEqualTo(Topics.numbers(550, 900));
        }
    }

    @ParameterizedTest
    @CsvSource({"0, false", "-2, false", "-2, true"})
    void aPartitionThatMovesIsWholeInTheStoreAtEveryMoment(
            String localBytes, boolean stopsUploads, @TempDir Path directory) throws Exception {
        Path store = directory.resolve("store");
        Settings settings = NodeSettings.parse(
                List.of(new SettingAssignment("cloud_storage_url", "file://" + store, new SettingSource("the test"))));
        try (var nodes = Nodes.started(directory, 3, (id, node) -> node.set("cloud_storage_url", "file://" + store));
                Admin admin = nodes.clients().admin();
                TopicAdoption adoption = new TopicAdoption(settings)) {
            nodes.awaitHealthy();
            Map<String, String> tiered = Map.of(
                    "remote.storage.enable", "true", "local.retention.bytes", localBytes, "segment.bytes", "1024");
            TopicPartition partition = Clusters.createTopic(nodes.clients(), "history", 1, 3, tiered)
                    .get(0);
            for (int first = 0; first < 500; first += 100) {
                Topics.write(nodes.clients(), partition, "none", Topics.numbers(first, first + 100));
            }
            Callable<List<Long>> range = () -> {
                AdoptionPlan.Row row = adoption.plan(null, Set.of()).rows().get(0);
                return List.of(row.startOffset(), row.endOffset());
            };
            await().atMost(Topics.PATIENCE).ignoreExceptions().until(range, List.of(0L, 400L)::equals);
            Path before = FileDamage.filesIn(store, ".segment").get(0);
            if (stopsUploads) {
                new CliFixture(nodes.clients().bootstrapServers(), "", false)
                        .out("topic alter history -c remote.log.copy.disable=true");
            }

            admin.alterPartitionReassignments(Map.of(partition, Optional.of(new NewPartitionReassignment(List.of(2)))))
                    .all()
                    .get();
            await().atMost(Topics.PATIENCE).pollInterval(Duration.ofMillis(20)).until(() -> {
                assertThat(range.call()).containsExactly(0L, 400L);
                return Files.notExists(before)
                        && FileDamage.filesIn(store, ".description").size() == 1;
            });
            assertThat(range.call()).containsExactly(0L, 400L);
        }
    }

    private static long count(Path directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix)).count();
        }
    }
}
