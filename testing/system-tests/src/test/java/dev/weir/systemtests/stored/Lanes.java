package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** The directories of the lanes of one or more nodes, for a writer that must decide what is in their checkpoints. */
record Lanes(List<Path> directories) {
    static final String FREQUENT_CHECKPOINTS = "journal_checkpoint_bytes=4096";
    static final String RARE_CHECKPOINTS = "journal_checkpoint_bytes=1000000";

    private static final String PADDING = "p".repeat(4000);

    /** One in each of three coordinator lanes. */
    private static final List<String> PADDING_GROUPS = List.of("padding0", "padding1", "padding5");

    static Lanes of(List<Path> nodeDirectories) throws IOException {
        List<Path> directories = new ArrayList<>();
        for (Path node : nodeDirectories) {
            try (Stream<Path> lanes = Files.list(node.resolve("data/lanes"))) {
                lanes.forEach(directories::add);
            }
        }
        return new Lanes(directories);
    }

    List<Path> checkpointDirectories() {
        return directories.stream().map(lane -> lane.resolve("checkpoints")).toList();
    }

    /** For nodes with {@link #FREQUENT_CHECKPOINTS}. */
    void checkpointAllSoFar(Node node) throws IOException {
        // The first to appear may have been begun before the last write.
        for (int round = 0; round < 2; round++) {
            Set<Path> before = newestCheckpoints();
            Node.soon().untilAsserted(() -> {
                writeToEveryLane(node);
                assertThat(newestCheckpoints()).doesNotContainAnyElementsOf(before);
            });
        }
    }

    private static void writeToEveryLane(Node node) throws Exception {
        List<TopicPartition> partitions = node.clients.createTopic("padding", 3 * PADDING_GROUPS.size(), Map.of());
        for (TopicPartition partition : partitions) {
            Topics.write(node.clients, partition, "none", List.of(PADDING));
            node.commit(
                    PADDING_GROUPS.get(partition.partition() % PADDING_GROUPS.size()),
                    partition,
                    new OffsetAndMetadata(1, PADDING));
        }
        node.admin.deleteTopics(List.of("padding")).all().get();
    }

    Set<Path> newestCheckpoints() throws IOException {
        Set<Path> newest = new HashSet<>();
        for (Path checkpoints : checkpointDirectories()) {
            try (Stream<Path> files = Files.list(checkpoints)) {
                newest.add(files.filter(file -> file.toString().endsWith(".checkpoint"))
                        .max(Comparator.naturalOrder())
                        .orElse(checkpoints));
            }
        }
        return newest;
    }

    /** Puts a file in the place of each directory, so that nothing in it can be read or written. */
    static void block(List<Path> directories) throws IOException {
        for (Path directory : directories) {
            Files.move(directory, directory.resolveSibling("aside"));
            Files.createFile(directory);
        }
    }

    static void unblock(List<Path> directories) throws IOException {
        for (Path directory : directories) {
            Files.delete(directory);
            Files.move(directory.resolveSibling("aside"), directory);
        }
    }
}
