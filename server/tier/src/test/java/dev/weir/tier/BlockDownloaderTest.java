package dev.weir.tier;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.LaneId;
import dev.weir.log.archive.ArchivedObject;
import dev.weir.log.archive.ObjectName;
import dev.weir.tier.store.DirectoryStore;
import dev.weir.tier.store.ObjectStore;
import dev.weir.tier.store.StoreException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads through a store that fails, breaks off and flips bits at random. */
class BlockDownloaderTest {
    private static final byte[] CONTENT = new byte[9 * BlockFormat.CONTENT_BYTES + 12_345];
    private static final ArchivedObject OBJECT =
            new ArchivedObject(new LaneId(1), new ObjectName("a", 1), CONTENT.length, 7);

    @TempDir
    static Path directory;

    private static ObjectStore store;

    private final AtomicLong nanos = new AtomicLong();
    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private Random random;
    private boolean faulty;
    private int faults;

    @BeforeAll
    static void upload() throws IOException {
        new Random(1).nextBytes(CONTENT);
        store = new DirectoryStore(directory.resolve("store"));
        store.put(
                new StoreLayout(store, () -> "c").keyOf(OBJECT),
                new BlockFormat.Encoding(
                        OBJECT, (into, position) -> into.put(CONTENT, (int) position, into.remaining())),
                () -> false);
    }

    @AfterEach
    void stop() {
        timer.shutdownNow();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void aReadGivesTheRightBytesOrFailsAndWorksOnceTheStoreDoes(long seed) throws IOException {
        random = new Random(seed);
        faulty = true;
        try (SlotFile file = cacheOf(8)) {
            BlockDownloader downloader = downloaderOn(file);
            for (int read = 0; read < 60; read++) {
                int position = random.nextInt(CONTENT.length);
                int faultsBefore = faults;
                nanos.addAndGet(TimeUnit.SECONDS.toNanos(11));
                try {
                    downloader.readAhead(OBJECT, random.nextInt(CONTENT.length));
                    assertReads(downloader, position, 1 + random.nextInt(Math.min(2 << 20, CONTENT.length - position)));
                } catch (IOException failure) {
                    assertThat(faults).as("faults behind " + failure).isGreaterThan(faultsBefore);
                }
            }
            assertThat(faults).isPositive();

            faulty = false;
            nanos.addAndGet(TimeUnit.SECONDS.toNanos(3));
            assertReads(downloader, 0, CONTENT.length);
        }
    }

    @Test
    void aReaderInSequenceDownloadsEachByteOnce() throws IOException {
        try (SlotFile file = cacheOf(32)) {
            BlockDownloader downloader = downloaderOn(file);
            for (int position = 0; position < CONTENT.length; position += 300_000) {
                downloader.readAhead(OBJECT, position);
                assertReads(downloader, position, Math.min(300_000, CONTENT.length - position));
            }

            assertThat(downloader.downloadedBytes()).isEqualTo(BlockFormat.storedBytesOf(OBJECT));
        }
    }

    private static SlotFile cacheOf(long slots) throws IOException {
        return new SlotFile(directory.resolve("cache"), slots * BlockFormat.STORED_BYTES, 0);
    }

    private static void assertReads(BlockDownloader downloader, int position, int length) throws IOException {
        ByteBuffer read = ByteBuffer.allocate(length);
        downloader.read(OBJECT, read, position);
        assertThat(read.flip().mismatch(ByteBuffer.wrap(CONTENT, position, length)))
                .isEqualTo(-1);
    }

    private BlockDownloader downloaderOn(SlotFile file) {
        ObjectStore unreliable = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    Object result = method.invoke(store, arguments);
                    return faulty && result instanceof InputStream bytes && random.nextInt(4) == 0
                            ? spoiled(bytes)
                            : result;
                });
        return new BlockDownloader(
                new StoreLayout(unreliable, () -> "c"),
                file,
                new StoreHealth(() -> {}, timer),
                Runnable::run,
                Runnable::run,
                nanos::get);
    }

    private InputStream spoiled(InputStream sound) throws IOException {
        faults++;
        try (sound) {
            byte[] bytes = sound.readAllBytes();
            int at = random.nextInt(bytes.length);
            return switch (random.nextInt(3)) {
                case 0 -> throw new StoreException(StoreException.Reason.DOWN, "down", null);
                case 1 -> new ByteArrayInputStream(bytes, 0, at);
                default -> {
                    bytes[at] ^= 1;
                    yield new ByteArrayInputStream(bytes);
                }
            };
        }
    }
}
