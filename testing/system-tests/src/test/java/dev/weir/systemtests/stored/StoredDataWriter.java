package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.FileDamage;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Adds this version's archive for {@link StoredDataTest}. It runs only when it is named; docs/internals/testing.md has the command. */
class StoredDataWriter {
    private static final String QUICK_COMPACTION = "log_compaction_interval_ms=100";

    @Test
    void writeAnArchiveThatPassesTheChecks(@TempDir Path directory, @TempDir Path scratch, @TempDir Path elsewhere)
            throws Exception {
        Path archive = Archives.OF_A_NODE.next();
        writeIntoCheckpoints(directory);
        writeIntoTheJournal(directory);
        assertThat(FileDamage.filesIn(directory, ".shared")).isNotEmpty();
        Path packed = Archives.pack(directory, scratch);
        StoredDataTest.check(packed, elsewhere);
        Files.copy(packed, archive);
    }

    private static void writeIntoCheckpoints(Path directory) throws Exception {
        String superuser = "bootstrap_user=" + Node.SUPERUSER + ":" + Node.PASSWORD;
        try (var node = Node.alone(directory, superuser, Lanes.FREQUENT_CHECKPOINTS, QUICK_COMPACTION)) {
            for (Content content : Content.ofANode("next")) {
                content.write(node, Content.CHECKPOINTED);
            }
            Lanes.of(List.of(directory)).checkpointAllSoFar(node);
        }
    }

    /** Freeing space prompts a checkpoint, and none may succeed. */
    private static void writeIntoTheJournal(Path directory) throws Exception {
        List<Path> checkpoints = Lanes.of(List.of(directory)).checkpointDirectories();
        try (var node = Node.alone(directory, Lanes.RARE_CHECKPOINTS, QUICK_COMPACTION)) {
            node.admin.listTopics().names().get();
            Lanes.block(checkpoints);
            for (Content content : Content.ofANode("next")) {
                content.write(node, Content.JOURNALED);
            }
        }
        Lanes.unblock(checkpoints);
    }
}
