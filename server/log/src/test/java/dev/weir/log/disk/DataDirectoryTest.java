package dev.weir.log.disk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DataDirectoryTest {
    @TempDir
    Path directory;

    @Test
    void keepsItsIdentityAndAdmitsOneOpenerAtATime() throws IOException {
        String clusterId;
        try (DataDirectory first = DataDirectory.open(directory.resolve("a/b"), 3)) {
            clusterId = first.clusterId();
            assertThatThrownBy(() -> DataDirectory.open(directory.resolve("a/../a/b"), 3))
                    .hasMessageContaining("is locked by another running Weir");
        }
        try (DataDirectory second = DataDirectory.open(directory.resolve("a/b"), 9)) {
            assertThat(second.clusterId()).isEqualTo(clusterId);
            assertThat(second.nodeId()).isEqualTo(3);
        }
    }

    @Test
    void refusesANewerFormatAndLetsGoOfTheLock() throws IOException {
        DataDirectory.open(directory, 1).close();
        byte[] original = Files.readAllBytes(directory.resolve("node"));
        byte[] newer = original.clone();
        newer[7] = 2;
        ByteBuffer sealed = ByteBuffer.wrap(newer);
        sealed.putInt(newer.length - Integer.BYTES, Checksums.of(sealed, 0, newer.length - Integer.BYTES));
        Files.write(directory.resolve("node"), newer);

        assertThatThrownBy(() -> DataDirectory.open(directory, 1))
                .isInstanceOf(NewerFormatException.class)
                .hasMessageContaining("has format version 2, and this Weir reads up to 1");
        Files.write(directory.resolve("node"), original);
        DataDirectory.open(directory, 1).close();
    }

    @Test
    void doesNotFoundANewClusterOverOldLanes() throws IOException {
        Files.createDirectory(directory.resolve("lanes"));

        assertThatThrownBy(() -> DataDirectory.open(directory, 1)).hasMessageContaining("has lost its file 'node'");
    }
}
