package dev.weir.log.journal;

import static dev.weir.log.Invariants.invariant;

import dev.weir.log.disk.FilePlace;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where each entry of a {@link JournalLog} is, in eight bytes an entry. */
final class EntryPositions {
    private final NavigableMap<Long, Run> runs = new TreeMap<>();
    private final NavigableMap<Long, Integer> termsFrom = new TreeMap<>();
    private long nextIndex;
    private long totalBytes;

    EntryPositions(long nextIndex) {
        this.nextIndex = nextIndex;
    }

    long nextIndex() {
        return nextIndex;
    }

    void add(JournalFile file, long position, JournalEntry entry) {
        invariant(entry.index().value() == nextIndex, "an entry does not follow the journal's last");
        Map.Entry<Long, Run> last = runs.lastEntry();
        Run run = last == null ? null : last.getValue();
        if (run == null || run.file.sequence() != file.sequence()) {
            run = new Run(file, totalBytes - position);
            runs.put(nextIndex, run);
        }
        run.add(position);
        totalBytes =
                run.origin + position + JournalFrame.sizeFor(entry.payload().remaining());
        if (termAt(nextIndex - 1) != entry.term()) {
            termsFrom.put(nextIndex, entry.term());
        }
        nextIndex++;
    }

    /** 0 for an entry that is not here. */
    int termAt(long index) {
        Map.Entry<Long, Integer> term = index < nextIndex ? termsFrom.floorEntry(index) : null;
        return term == null ? 0 : term.getValue();
    }

    @Nullable
    Place placeOf(long index) {
        Map.Entry<Long, Run> run = index < nextIndex ? runs.floorEntry(index) : null;
        return run == null ? null : run.getValue().placeOf((int) (index - run.getKey()));
    }

    /** Segments are to refer to the payloads of at least this size in the newest file. */
    void shareLastRun(int sharedBytes) {
        Run run = runs.lastEntry().getValue();
        run.sharedBytes = Math.min(run.sharedBytes, sharedBytes);
    }

    @Nullable
    FilePlace sharedPlaceOf(JournalEntry entry) {
        long index = entry.index().value();
        Map.Entry<Long, Run> run = index < nextIndex ? runs.floorEntry(index) : null;
        if (run == null || entry.payload().remaining() < run.getValue().sharedBytes) {
            return null;
        }
        Place place = run.getValue().placeOf((int) (index - run.getKey()));
        return place.position() < 1 << 30 ? place.file().placeOf(place.position()) : null;
    }

    /** The size of the frames from this entry on. */
    long bytesFrom(long index) {
        Place place = runs.isEmpty() ? null : placeOf(Math.max(index, runs.firstKey()));
        return place == null ? 0 : totalBytes - place.bytesBefore();
    }

    void dropFrom(long index) {
        totalBytes -= bytesFrom(index);
        runs.tailMap(index, true).clear();
        termsFrom.tailMap(index, true).clear();
        Map.Entry<Long, Run> last = runs.lastEntry();
        if (last != null) {
            last.getValue().count = (int) (index - last.getKey());
        }
        nextIndex = index;
    }

    /** Keeps those in the same file as this entry. */
    void dropBelow(long index) {
        for (NavigableMap<Long, ?> map : List.of(runs, termsFrom)) {
            Long kept = map.floorKey(index);
            if (kept != null) {
                map.headMap(kept, false).clear();
            }
        }
    }

    record Place(JournalFile file, long position, long bytesBefore) {}

    /** Consecutive entries in one file. */
    private static final class Run {
        final JournalFile file;

        /** What a position in the file is short of a count of all bytes. */
        final long origin;

        long[] positions = new long[16];
        int count;
        int sharedBytes = Integer.MAX_VALUE;

        Run(JournalFile file, long origin) {
            this.file = file;
            this.origin = origin;
        }

        void add(long position) {
            if (count == positions.length) {
                positions = Arrays.copyOf(positions, 2 * count);
            }
            positions[count++] = position;
        }

        Place placeOf(int entry) {
            return new Place(file, positions[entry], origin + positions[entry]);
        }
    }
}
