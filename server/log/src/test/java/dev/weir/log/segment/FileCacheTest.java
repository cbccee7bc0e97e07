package dev.weir.log.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.PartitionId;
import dev.weir.log.TopicId;
import dev.weir.log.disk.DamagedFileException;
import dev.weir.log.disk.FileKind;
import dev.weir.log.sim.FakeDisk;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class FileCacheTest {
    private static final Path DIRECTORY = Path.of("/lane");

    private final FakeDisk disk = new FakeDisk();
    private FileCache files = new FileCache(disk, 1, Runnable::run);
    private final SegmentFile file = fileOf(0);

    private static SegmentFile fileOf(int partition) {
        var name = new SegmentName(new PartitionId(new TopicId(1, 2), partition), 0, 0);
        return new SegmentFile(DIRECTORY, name, FileKind.SEGMENT, suspect -> {});
    }

    private SegmentFile written(int partition) throws IOException {
        SegmentFile written = fileOf(partition);
        disk.createDirectories(DIRECTORY);
        disk.writeAtomically(written.path(), FileKind.SEGMENT.header());
        return written;
    }

    /** Returns how many of the files it had to open. */
    private long passOver(SegmentFile... passed) throws IOException {
        long before = disk.opens();
        var pass = new FileCache.Pass();
        for (SegmentFile each : passed) {
            files.leaseInPassing(each, pass).close();
        }
        return disk.opens() - before;
    }

    /** The oldest file is in a stalled client's hands, and each pass comes to its file twice. */
    @Test
    void passesNeverPushOutAFileThatAClientKeepsUsing() throws IOException {
        files = new FileCache(disk, 2, Runnable::run);
        FileCache.Lease stalled = files.lease(written(1));
        SegmentFile used = written(2);
        SegmentFile passed = written(3);
        files.lease(used).close();

        for (int pass = 0; pass < 3; pass++) {
            assertThat(passOver(passed, passed)).isEqualTo(2);
            long opens = disk.opens();
            files.lease(used).close();
            assertThat(disk.opens()).isEqualTo(opens);
        }
        stalled.close();
    }

    @Test
    void passesTakeThePlaceOfAnIdleFileAndKeepIt() throws IOException {
        files.lease(written(1)).close();
        SegmentFile[] pass = {written(2), written(3), written(4)};

        assertThat(List.of(passOver(pass), passOver(pass), passOver(pass), passOver(pass)))
                .containsExactly(3L, 3L, 2L, 2L);
        assertThat(disk.openFiles()).isOne();
    }

    @Test
    void aFileWithABadHeaderIsRefusedEveryTime() throws IOException {
        disk.createDirectories(DIRECTORY);
        disk.writeAtomically(file.path(), FileKind.INDEX.header());

        assertThatThrownBy(() -> files.lease(file)).isInstanceOf(DamagedFileException.class);
        assertThatThrownBy(() -> files.leaseInPassing(file, new FileCache.Pass()))
                .isInstanceOf(DamagedFileException.class);
        assertThatThrownBy(() -> files.lease(file)).isInstanceOf(DamagedFileException.class);
        assertThat(disk.openFiles()).isZero();
    }
}
