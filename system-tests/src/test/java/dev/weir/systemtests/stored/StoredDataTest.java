package dev.weir.systemtests.stored;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.broker.audit.StorageAudit;
import dev.weir.harness.Checkout;
import dev.weir.harness.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every data directory that an earlier version wrote opens whole. {@link StoredDataWriter} makes them. */
class StoredDataTest {
    static final Path ARCHIVES = Checkout.root().resolve("system-tests/src/test/stored-data");

    /** The names of the contents that are in checkpoints, and of those that are only in the journal. */
    static final String CHECKPOINTED = "old";

    static final String JOURNALED = "new";

    static List<Path> archives() throws IOException {
        try (Stream<Path> files = Files.list(ARCHIVES)) {
            return files.sorted().toList();
        }
    }

    @ParameterizedTest
    @MethodSource("archives")
    void opensWithEverythingInIt(Path archive, @TempDir Path directory) throws Exception {
        check(archive, directory);
    }

    static void check(Path archive, Path directory) throws Exception {
        Program.of("tar", "-xzf", archive.toString(), "-C", directory.toString())
                .run()
                .orThrow();
        assertThat(StorageAudit.of(directory.resolve("data"), bytes -> {}).problems())
                .isEmpty();

        try (var node = new Node(directory)) {
            for (Content content : Content.ALL) {
                content.check(node, CHECKPOINTED);
                content.check(node, JOURNALED);
            }
            assertThat(node.process.log()).doesNotContain(" ERROR ");
        }
        // It must also start from what this version has added to it.
        try (var node = new Node(directory, "enable_sasl=true")) {
            Access.checkLogins(node, CHECKPOINTED);
            Access.checkLogins(node, JOURNALED);
        }
    }
}
