package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.audit.StorageAudit;
import dev.weir.harness.FileDamage;
import dev.weir.harness.WeirProcess;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every data directory that an earlier version wrote opens whole. {@link StoredDataWriter} makes them. */
class StoredDataTest {
    static List<Path> archives() throws IOException {
        return Archives.OF_A_NODE.all();
    }

    @ParameterizedTest
    @MethodSource("archives")
    void opensWithEverythingInIt(Path archive, @TempDir Path directory) throws Exception {
        check(archive, directory);
    }

    static List<Path> archivesWithDescribedTopics() throws IOException {
        return archives().stream()
                .filter(archive -> !Archives.isEarly(archive.getFileName().toString()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("archivesWithDescribedTopics")
    void itsObjectStoreAloneGivesANewNodeTheTieredRecords(Path archive, @TempDir Path directory) throws Exception {
        Archives.unpack(archive, directory);
        Files.move(directory.resolve("data"), directory.resolve("lost"));

        WeirProcess.fromClassPath()
                .with(
                        "storage",
                        "adopt",
                        "--data-dir",
                        directory.resolve("data").toString())
                .with("--set", "cloud_storage_url=file://" + directory.resolve("objects"))
                .run()
                .orThrow();

        try (var node = Node.alone(directory)) {
            // The last segment was still open, and so never uploaded.
            assertThat(Topics.read(node.clients, new TopicPartition(Content.CHECKPOINTED + "-history", 0)))
                    .isEqualTo(Topics.numbers(0, 300));
        }
    }

    static void check(Path archive, Path directory) throws Exception {
        Archives.unpack(archive, directory);
        assertThat(StorageAudit.of(directory.resolve("data"), bytes -> {}).problems())
                .isEmpty();

        // Unpacking has made it a copy, which a store that knows its owner must be told of.
        if (FileDamage.filesIn(directory.resolve("objects"), "").stream()
                .anyMatch(file -> file.getParent().endsWith("owner"))) {
            WeirProcess.fromClassPath()
                    .with(
                            "storage",
                            "take-over",
                            "--yes",
                            "--data-dir",
                            directory.resolve("data").toString())
                    .with("--set", "cloud_storage_url=file://" + directory.resolve("objects"))
                    .run()
                    .orThrow();
        }
        try (var node = Node.alone(directory)) {
            for (Content content : Content.ofANode(archive.getFileName().toString())) {
                content.check(node, Content.CHECKPOINTED);
                content.check(node, Content.JOURNALED);
            }
            assertThat(node.process.log()).doesNotContain(" ERROR ");
        }
        // It must also start from what this version has added to it.
        try (var node = Node.alone(directory, "enable_sasl=true")) {
            Access.checkLogins(node, Content.CHECKPOINTED);
            Access.checkLogins(node, Content.JOURNALED);
        }
    }
}
