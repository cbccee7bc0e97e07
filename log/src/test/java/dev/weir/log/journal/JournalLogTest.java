package dev.weir.log.journal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.log.sim.FakeDisk;
import dev.weir.log.sim.SimStorage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class JournalLogTest {
    private record Entry(int term, ByteBuffer payload) {}

    private final FakeDisk disk = new FakeDisk();
    private final NavigableMap<Long, Entry> model = new TreeMap<>();
    private Random random;
    private JournalLog log;
    private long checkpointed;
    private int term = 1;

    private void open() throws IOException {
        var start = new JournalLog.Start(
                disk,
                Path.of("/journal"),
                new JournalIndex(checkpointed),
                SimStorage.TINY.journal(),
                random,
                Runnable::run);
        log = new JournalLog(start, entry -> {});
    }

    private long nextIndex() {
        return model.isEmpty() ? checkpointed + 1 : model.lastKey() + 1;
    }

    /** A cut is durable once an append has followed it, so each here has one. */
    @Property(tries = 60)
    void afterPowerLossItHoldsWhatWasAppendedAndNothingThatWasCut(@ForAll long seed) throws IOException {
        random = new Random(seed);
        model.clear();
        checkpointed = 0;
        for (Path file : disk.files("")) {
            disk.deleteIfExists(file);
        }
        disk.syncDirectory(Path.of("/journal"));
        open();
        for (int step = 0; step < 80; step++) {
            switch (random.nextInt(10)) {
                case 0 -> {
                    long from = random.nextLong(checkpointed + 1, nextIndex() + 1);
                    log.cutFrom(from);
                    model.tailMap(from).clear();
                    term++;
                    append();
                }
                case 1 -> {
                    checkpointed = random.nextLong(checkpointed, nextIndex());
                    model.headMap(checkpointed, true).clear();
                    log.cutBelow(checkpointed + 1);
                }
                case 2 -> log.tick(random.nextBoolean());
                case 3 -> {
                    disk.losePower(random);
                    open();
                }
                default -> append();
            }
            assertThat(log.lastIndex()).isEqualTo(nextIndex() - 1);
            for (var expected : model.entrySet()) {
                JournalEntry read = log.read(expected.getKey());
                assertThat(new Entry(read.term(), read.payload())).isEqualTo(expected.getValue());
            }
        }
    }

    private void append() throws IOException {
        List<JournalEntry> entries = new ArrayList<>();
        for (int left = 1 + random.nextInt(4); left > 0; left--) {
            byte[] payload = new byte[1 + random.nextInt(1500)];
            random.nextBytes(payload);
            entries.add(new JournalEntry(new JournalIndex(nextIndex()), term, ByteBuffer.wrap(payload)));
            model.put(nextIndex(), new Entry(term, ByteBuffer.wrap(payload)));
        }
        log.append(entries);
    }
}
