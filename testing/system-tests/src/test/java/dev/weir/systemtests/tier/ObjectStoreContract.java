package dev.weir.systemtests.tier;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.tier.store.MissingObjectException;
import dev.weir.tier.store.ObjectStore;
import dev.weir.tier.store.StoreException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every object store must do. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class ObjectStoreContract {
    private static final int MIB = 1024 * 1024;

    private StoreFixture fixture;
    private ObjectStore store;

    abstract StoreFixture start(Path directory) throws Exception;

    @BeforeAll
    void open(@TempDir Path directory) throws Exception {
        fixture = start(directory);
        store = fixture.store();
    }

    @AfterAll
    void stop() {
        fixture.close();
    }

    private static byte[] noise(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return bytes;
    }

    private byte[] get(String key, long position, long length) throws IOException {
        try (InputStream in = store.get(key, position, length)) {
            return in.readAllBytes();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 16 * MIB, 16 * MIB + 1})
    void anObjectReadsBackWholeAndByRanges(int size) throws IOException {
        byte[] bytes = noise(size);
        String key = "sized/" + size;
        store.put(key, StoreFixture.bodyOf(bytes), () -> false);

        assertThat(store.sizeOf(key)).isEqualTo(size);
        assertThat(Arrays.mismatch(get(key, 0, size), bytes)).isEqualTo(-1);
        assertThat(get(key, size / 2, 1)).containsExactly(bytes[size / 2]);
        assertThat(get(key, size - 1, 100)).containsExactly(bytes[size - 1]);
        assertThat(get(key, size + 5, 100)).isEmpty();
    }

    @Test
    void aMissingObjectIsNamed() {
        assertThatThrownBy(() -> store.get("none/x", 0, 1))
                .isInstanceOf(MissingObjectException.class)
                .hasMessageEndingWith("none/x is missing");
        assertThatThrownBy(() -> store.sizeOf("none/x")).isInstanceOf(MissingObjectException.class);
    }

    @Test
    void listsAndDeletesGoBeyondOnePageAndStayInTheirFolder() throws IOException {
        List<String> keys =
                IntStream.range(0, 1005).mapToObj(number -> "many/1/" + number).toList();
        for (String key : Stream.concat(keys.stream(), Stream.of("many/10/other", "many/1/deeper/other"))
                .toList()) {
            store.put(key, StoreFixture.bodyOf(noise(1)), () -> false);
        }
        assertThat(store.list("many/1/")).containsExactlyInAnyOrderElementsOf(keys);

        store.delete(Stream.concat(Stream.of("many/1/never"), keys.stream()).toList());

        assertThat(store.list("many/1/")).isEmpty();
        assertThat(store.list("many/10/")).containsExactly("many/10/other");
        assertThat(store.list("unused/")).isEmpty();
    }

    @Test
    void aCancelledPutLeavesNothing() throws IOException {
        AtomicInteger asked = new AtomicInteger();
        assertThatThrownBy(() -> store.put(
                        "cancelled/x", StoreFixture.bodyOf(noise(17 * MIB)), () -> asked.incrementAndGet() > 1))
                .isInstanceOf(CancellationException.class);

        assertThat(store.list("cancelled/")).isEmpty();
        assertThat(unfinishedIn("cancelled/")).isEmpty();
    }

    @Test
    void anUnfinishedPutIsNoObjectAndCannotFinishOnceAbandoned() throws IOException {
        AtomicInteger asked = new AtomicInteger();
        List<String> unfinished = new ArrayList<>();
        List<String> listed = new ArrayList<>();
        BooleanSupplier abandonMidway = () -> {
            try {
                if (asked.incrementAndGet() == 2) {
                    listed.addAll(store.list("abandoned/"));
                    store.abandonPuts("abandoned/", unfinished::add);
                }
                return false;
            } catch (IOException failure) {
                throw new AssertionError(failure);
            }
        };

        assertThatThrownBy(() -> store.put("abandoned/x", StoreFixture.bodyOf(noise(17 * MIB)), abandonMidway))
                .isInstanceOf(StoreException.class);
        assertThat(unfinished).containsExactly("abandoned/x");
        assertThat(listed).isEmpty();
        assertThat(store.list("abandoned/")).isEmpty();
    }

    private List<String> unfinishedIn(String folder) throws IOException {
        List<String> keys = new ArrayList<>();
        store.abandonPuts(folder, key -> !keys.add(key));
        return keys;
    }
}
