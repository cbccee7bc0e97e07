package dev.weir.log.disk;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The real disk and the fake must agree on everything but power loss. */
class DiskContractTest {
    @TempDir
    Path directory;

    static Stream<Disk> disks() {
        return Stream.of(new LocalDisk(), new FakeDisk());
    }

    private static ByteBuffer bytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }

    @ParameterizedTest
    @MethodSource("disks")
    void writesLandWhereTheyAreAimedAndReadsStopAtTheEnd(Disk disk) throws IOException {
        Path path = directory.resolve("file");
        try (DiskFile file = disk.openOrCreate(path)) {
            file.write(bytes("hello"), 0);
            file.write(bytes("p!"), 3);
            file.write(bytes("z"), 6);
            ByteBuffer read = ByteBuffer.allocate(20);
            file.read(read, 1);
            assertThat(read.flip()).isEqualTo(bytes("elp!\0z"));
            file.truncate(4);
            file.truncate(10);
        }
        assertThat(disk.readAll(path)).isEqualTo(bytes("help"));
        assertThat(disk.list(directory)).isEqualTo(Map.of("file", 4L));
    }

    @ParameterizedTest
    @MethodSource("disks")
    void largeHeapBuffersAreMovedWhole(Disk disk) throws IOException {
        byte[] large = new byte[1_000_003];
        new Random(1).nextBytes(large);
        disk.writeAtomically(directory.resolve("file"), ByteBuffer.wrap(large));

        assertThat(disk.readAll(directory.resolve("file"))).isEqualTo(ByteBuffer.wrap(large));
    }

    @ParameterizedTest
    @MethodSource("disks")
    void aReplacedOrDeletedFileStaysReadableWhileOpen(Disk disk) throws IOException {
        Path path = directory.resolve("file");
        disk.writeAtomically(path, bytes("old"));
        try (DiskFile file = disk.open(path)) {
            disk.writeAtomically(path, bytes("new"));
            assertThat(disk.readAll(path)).isEqualTo(bytes("new"));
            disk.deleteIfExists(path);
            disk.deleteIfExists(path);
            ByteBuffer read = ByteBuffer.allocate(3);
            file.read(read, 0);
            assertThat(read.flip()).isEqualTo(bytes("old"));
        }
        assertThat(disk.list(directory)).isEmpty();
        assertThatThrownBy(() -> disk.open(path)).isInstanceOf(NoSuchFileException.class);
    }

    @Test
    void theFakeKeepsWhatWasSyncedAndTearsTheRest() throws IOException {
        Set<String> outcomes = new HashSet<>();
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            FakeDisk disk = new FakeDisk();
            Path path = directory.resolve("file");
            disk.writeAtomically(path, bytes("a".repeat(1024)));
            disk.open(path).write(bytes("b".repeat(1024)), 0);
            disk.losePower(random);
            String after = UTF_8.decode(disk.readAll(path)).toString();
            outcomes.add(after.charAt(0) + after.substring(1023));
        }
        assertThat(outcomes).containsExactlyInAnyOrder("aa", "ab", "ba", "bb");
    }
}
