package dev.weir.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.log.archive.StoreUnavailableException;
import dev.weir.tier.BlockCache.Block;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BlockCacheTest {
    private static final int SLOTS = 8;
    private static final ArchivedObject OBJECT = new ArchivedObject(new LaneId(1), new ObjectName("a", 1), 1L << 30, 7);

    private final List<Block> downloading = new ArrayList<>();
    private final List<Block> pinned = new ArrayList<>();

    static LongStream seeds() {
        return LongStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aPinnedBlockKeepsItsContentAndNoBlockIsDownloadedTwiceAtOnce(long seed, @TempDir Path directory)
            throws IOException {
        Random random = new Random(seed);
        Path path = directory.resolve("cache");
        int checked = 0;
        try (SlotFile file = new SlotFile(path, (long) SLOTS * BlockFormat.STORED_BYTES, 0)) {
            BlockCache cache = new BlockCache(file, () -> 0);
            for (int step = 0; step < 500; step++) {
                int number = random.nextInt(4 * SLOTS);
                int choice = random.nextInt(10);
                if (choice < 3 && pinned.size() < SLOTS - 1) {
                    pinned.add(cache.pin(OBJECT, number, this::download));
                } else if (choice < 5 && !pinned.isEmpty()) {
                    cache.unpin(pinned.remove(random.nextInt(pinned.size())));
                } else if (choice == 5) {
                    cache.claim(OBJECT, number, number + 2).forEach(this::download);
                } else if (choice == 6 && !downloading.isEmpty()) {
                    cache.fail(downloading.remove(0), new StoreUnavailableException("down", null));
                } else if (!downloading.isEmpty()) {
                    Block block = downloading.remove(random.nextInt(downloading.size()));
                    cache.fill(block, ByteBuffer.allocate(4).putInt(0, block.number()));
                }
                for (Block block : pinned) {
                    if (block.slot.isDone() && !block.slot.isCompletedExceptionally()) {
                        ByteBuffer content = ByteBuffer.allocate(4);
                        file.read(block.slot.join(), 0, content);
                        assertThat(content.getInt(0)).isEqualTo(block.number());
                        checked++;
                    }
                }
            }
            assertThat(Files.size(path)).isLessThanOrEqualTo((long) SLOTS * BlockFormat.STORED_BYTES);
        }
        assertThat(checked).isGreaterThan(100);
    }

    @Test
    void readAheadTakesHalfOfTheCacheUntilItIsReadOrStale(@TempDir Path directory) throws IOException {
        AtomicLong nanos = new AtomicLong();
        try (SlotFile file = new SlotFile(directory.resolve("cache"), (long) SLOTS * BlockFormat.STORED_BYTES, 0)) {
            BlockCache cache = new BlockCache(file, nanos::get);

            assertThat(cache.claim(OBJECT, 0, 4)).hasSize(4);
            assertThat(cache.claim(OBJECT, 4, 5)).isEmpty();
            cache.pin(OBJECT, 0, this::download);
            assertThat(cache.claim(OBJECT, 4, 5)).hasSize(1);
            nanos.addAndGet(TimeUnit.SECONDS.toNanos(11));
            assertThat(cache.claim(OBJECT, 5, 9)).hasSize(4);
            assertThat(downloading).isEmpty();
        }
    }

    private void download(Block block) {
        assertThat(downloading).extracting(Block::number).doesNotContain(block.number());
        downloading.add(block);
    }
}
