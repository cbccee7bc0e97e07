package dev.weir.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.disk.DataDirectory;
import dev.weir.tier.store.DirectoryStore;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoreArchiveTest {
    private static final LaneId LANE = new LaneId(1);
    private static final int TERM = 5;
    private static final ArchivedObject OBJECT = new ArchivedObject(LANE, new ObjectName("new", TERM), 100, 7);

    private DataDirectory data;
    private StoreArchive archive;
    private Path folder;

    @BeforeEach
    void open(@TempDir Path directory) throws IOException {
        data = DataDirectory.open(directory.resolve("data"), 1);
        archive = new StoreArchive(
                new DirectoryStore(directory.resolve("store")), data, 16 * BlockFormat.STORED_BYTES, 0, 1000);
        folder = Files.createDirectories(
                directory.resolve("store").resolve(data.clusterId()).resolve("1"));
    }

    @AfterEach
    void close() throws IOException {
        archive.close();
        data.close();
    }

    @Test
    void aSweepTakesWhatFailedUploadsLeftAndSparesOneUnderWayAndASuccessors() throws IOException {
        for (int term = TERM - 1; term <= TERM + 1; term++) {
            Files.createFile(folder.resolve(new ObjectName("left", term) + ".partial"));
        }

        archive.upload(OBJECT, (into, position) -> archive.abandonUploads(LANE, TERM), () -> false);

        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("new.5.segment", "left.6.segment.partial");
    }

    @Test
    void aReadThatFollowsADamagedOneFailsWithoutWaitingForAnotherDownload() throws IOException {
        Files.write(folder.resolve(OBJECT.name().toString()), new byte[104]);

        for (int read = 0; read < 2; read++) {
            assertThatThrownBy(() -> archive.read(OBJECT, ByteBuffer.allocate(10), 0))
                    .hasMessageContaining("new.5.segment is damaged");
        }

        assertThat(archive.downloadedBytes()).isEqualTo(104);
    }
}
