package dev.weir.log.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.log.disk.DamagedFileException;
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
import org.junit.jupiter.api.Test;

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
            disk.remove(file);
        }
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
            assertHoldsTheModel("no damage");
        }
    }

    @Property(tries = 300)
    void aDamagedFileIsFoundOrCostsNothing(@ForAll long seed) throws IOException {
        afterPowerLossItHoldsWhatWasAppendedAndNothingThatWasCut(seed);
        disk.killProcess();
        List<Path> files = disk.files("");
        String fault = disk.damage(files.get(random.nextInt(files.size())), random);

        try {
            open();
        } catch (DamagedFileException found) {
            return;
        }
        assertHoldsTheModel(fault);
    }

    @Test
    void aLostFileDoesNotBringBackTheEntriesThatItSuperseded() throws IOException {
        random = new Random(1);
        open();
        log.append(List.of(entry(1, 1), entry(2, 1), entry(3, 1)));
        log.cutFrom(2);
        log.append(List.of(entry(2, 2)));
        Path superseding = disk.files(".journal").get(1);
        disk.killProcess();
        open();
        log.append(List.of(entry(3, 2)));
        disk.killProcess();
        disk.remove(superseding);

        assertThatThrownBy(this::open).hasMessageContaining("it follows an entry of term 2");
    }

    private static JournalEntry entry(long index, int term) {
        return new JournalEntry(new JournalIndex(index), term, ByteBuffer.allocate(8));
    }

    private void assertHoldsTheModel(String fault) throws IOException {
        assertThat(log.lastIndex()).as(fault).isEqualTo(nextIndex() - 1);
        for (var expected : model.entrySet()) {
            JournalEntry read = log.read(expected.getKey());
            assertThat(new Entry(read.term(), read.payload())).as(fault).isEqualTo(expected.getValue());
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
