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
import org.junit.jupiter.api.Test;

class FileCacheTest {
    private static final Path DIRECTORY = Path.of("/lane");

    private final FakeDisk disk = new FakeDisk();
    private final FileCache files = new FileCache(disk, 1, Runnable::run);
    private final SegmentFile file = fileOf(0);

    private static SegmentFile fileOf(int partition) {
        var name = new SegmentName(Stay.first(new PartitionId(new TopicId(1, 2), partition)), 0, 0);
        return new SegmentFile(DIRECTORY, name, FileKind.SEGMENT, suspect -> {});
    }

    @Test
    void aFileWithABadHeaderIsRefusedEveryTime() throws IOException {
        disk.createDirectories(DIRECTORY);
        disk.writeAtomically(file.path(), FileKind.INDEX.header());

        assertThatThrownBy(() -> files.lease(file)).isInstanceOf(DamagedFileException.class);

        assertThatThrownBy(() -> files.lease(file)).isInstanceOf(DamagedFileException.class);
        assertThat(disk.openFiles()).isZero();
    }
}
