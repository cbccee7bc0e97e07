package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.harness.BrokerProcess;
import dev.weir.harness.ScratchDirectory;
import dev.weir.systemtests.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.junit.jupiter.api.Test;

class DirectoryOwnershipTest extends OwnershipContract {
    @Override
    StoreFixture start(Path parent) throws IOException {
        return new DirectoryFixture(parent.resolve("store"));
    }

    @Test
    void anAbsentMountIsKnownAlsoWhileTheStoreHasNoObjects() throws Exception {
        try (Admin admin = original.clients().admin()) {
            admin.deleteRecords(Map.of(HISTORY, RecordsToDelete.beforeOffset(400)))
                    .all()
                    .get();
        }
        original.stop();
        Files.move(directory.resolve("store"), directory.resolve("unmounted"));
        original.start();
        write(original, HISTORY, 400, 700);

        awaitRefusal(original, "Is it mounted");
        assertThat(localStartOf(original)).isEqualTo(400);
    }

    /** Moving the directory keeps every inode, as mounting a snapshot of its file system does. */
    @Test
    void aSnapshotThatIsMountedElsewhereIsACopy() throws Exception {
        BrokerProcess snapshot = node("snapshot");
        original.stop();
        Files.move(directory.resolve("original/data"), directory.resolve("snapshot/data"));
        snapshot.start();

        awaitRefusal(snapshot, "is a copy of the data directory");
    }

    @Test
    void whileTheMountIsAbsentNothingIsUploadedOrEvicted() throws Exception {
        Path store = directory.resolve("store");
        original.stop();
        Files.move(store, directory.resolve("unmounted"));
        original.start();
        write(original, HISTORY, 400, 700);

        awaitRefusal(original, "Is it mounted");
        assertThat(localStartOf(original)).isLessThanOrEqualTo(300);
        try (Stream<Path> files = Files.walk(store)) {
            assertThat(files.filter(Files::isRegularFile)).isEmpty();
        }

        new ScratchDirectory(store).close();
        Files.move(directory.resolve("unmounted"), store);
        awaitEvictionBelow(original, 600);
        assertThat(Topics.read(original.clients(), HISTORY)).isEqualTo(Topics.numbers(0, 700));
    }
}
