package dev.weir.log.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.disk.FileKind;
import dev.weir.log.loop.OffloadExecutor;
import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JournalFilePoolTest {
    private static final JournalLimits LIMITS = new JournalLimits(4096, 16 * 1024, 1 << 20);
    private static final int CHECKPOINT_BYTES = 128 * 1024;

    private final FakeDisk disk = new FakeDisk();
    private long index = 1;

    @Test
    void largeWritesAfterSmallOnesDoNotGrowEveryPooledFile() throws IOException {
        var maker = new JournalFileAllocator(disk, SimStorage.ROOT, new Random(1), 0);
        var start = new JournalFilePool.Start(
                maker,
                JournalManifest.open(disk, Path.of("/journal"), null, 0, 0),
                List.of(),
                maker.create(LIMITS.freshFileBytes()),
                FileKind.HEADER_BYTES);
        var pool = new JournalFilePool(new OffloadExecutor(Runnable::run, Runnable::run), start, LIMITS, failure -> {
            throw new AssertionError(failure);
        });
        writeUpToACheckpoint(pool, 50);
        assertThat(disk.files(".journal")).hasSizeGreaterThan(30);

        for (int checkpoint = 0; checkpoint < 10; checkpoint++) {
            writeUpToACheckpoint(pool, 1000);
            assertThat(disk.usedBytes()).isLessThan(2L * CHECKPOINT_BYTES);
        }
    }

    private void writeUpToACheckpoint(JournalFilePool pool, int bytesEach) throws IOException {
        for (int written = 0; written < CHECKPOINT_BYTES; written += bytesEach) {
            pool.prepareNextFile();
            JournalFilePool.Placement placement = pool.place(index++, bytesEach, true);
            placement.target().handle().write(ByteBuffer.allocate(bytesEach), placement.position());
        }
        pool.release(index - 1);
    }
}
