package dev.weir.systemtests.stored;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.Program;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds this version's archive for {@link StoredDataTest}. It runs only when it is named; docs/testing.md has the command. */
class StoredDataWriter {
    private static final String QUICK_COMPACTION = "log_compaction_interval_ms=100";
    private static final String PADDING = "p".repeat(4000);

    @Test
    void writeAnArchiveThatPassesTheChecks(@TempDir Path directory, @TempDir Path elsewhere) throws Exception {
        Path archive = StoredDataTest.ARCHIVES.resolve(
                requireNonNull(System.getProperty("archive"), "Give -Darchive=VERSION") + ".tar.gz");
        assertThat(archive).as("an archive is never replaced").doesNotExist();

        writeIntoCheckpoints(directory);
        writeIntoTheJournal(directory);
        Path packed = directory.resolve("packed");
        Program.of(
                        "tar",
                        "-czf",
                        packed.toString(),
                        "--owner=0",
                        "--group=0",
                        "--numeric-owner",
                        "--exclude=data/cache",
                        "-C",
                        directory.toString(),
                        "data",
                        "objects")
                .run()
                .orThrow();
        StoredDataTest.check(packed, elsewhere);
        Files.createDirectories(StoredDataTest.ARCHIVES);
        Files.copy(packed, archive);
    }

    private static void writeIntoCheckpoints(Path directory) throws Exception {
        String superuser = "bootstrap_user=" + Node.SUPERUSER + ":" + Node.PASSWORD;
        try (var node = new Node(directory, superuser, "journal_checkpoint_bytes=4096", QUICK_COMPACTION)) {
            for (Content content : Content.ALL) {
                content.write(node, StoredDataTest.CHECKPOINTED);
            }
            // The first to appear may have been begun before the last write.
            for (int round = 0; round < 2; round++) {
                Set<Path> before = newestCheckpoints(directory);
                Node.soon().until(() -> {
                    writeToEveryLane(node);
                    return Collections.disjoint(before, newestCheckpoints(directory));
                });
            }
        }
    }

    /** Freeing space prompts a checkpoint. So that none succeeds, a file takes the place of their directory meanwhile. */
    private static void writeIntoTheJournal(Path directory) throws Exception {
        List<Path> blocked = checkpointDirectories(directory);
        try (var node = new Node(directory, "journal_checkpoint_bytes=1000000", QUICK_COMPACTION)) {
            node.admin.listTopics().names().get();
            for (Path checkpoints : blocked) {
                Files.move(checkpoints, checkpoints.resolveSibling("aside"));
                Files.createFile(checkpoints);
            }
            for (Content content : Content.ALL) {
                content.write(node, StoredDataTest.JOURNALED);
            }
        }
        for (Path checkpoints : blocked) {
            Files.delete(checkpoints);
            Files.move(checkpoints.resolveSibling("aside"), checkpoints);
        }
    }

    private static void writeToEveryLane(Node node) throws Exception {
        for (TopicPartition partition : node.clients.createTopic("padding", 2, Map.of())) {
            Topics.write(node.clients, partition, "none", List.of(PADDING));
            node.admin
                    .alterConsumerGroupOffsets("padding", Map.of(partition, new OffsetAndMetadata(1, PADDING)))
                    .all()
                    .get();
        }
        node.admin.deleteTopics(List.of("padding")).all().get();
    }

    private static Set<Path> newestCheckpoints(Path directory) throws IOException {
        Set<Path> newest = new HashSet<>();
        for (Path checkpoints : checkpointDirectories(directory)) {
            try (Stream<Path> files = Files.list(checkpoints)) {
                newest.add(files.filter(file -> file.toString().endsWith(".checkpoint"))
                        .max(Comparator.naturalOrder())
                        .orElse(checkpoints));
            }
        }
        return newest;
    }

    private static List<Path> checkpointDirectories(Path directory) throws IOException {
        try (Stream<Path> lanes = Files.list(directory.resolve("data/lanes"))) {
            return lanes.map(lane -> lane.resolve("checkpoints")).toList();
        }
    }
}
