package dev.weir.log.partition;

import dev.weir.log.time.LaneTime;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** How far a partition has been compacted, and since when the tombstones and markers in that part have waited. */
public final class CompactionProgress {
    private static final int MAX_STRETCHES = 32;

    private final List<CleanedRange> expiring = new ArrayList<>(0);
    private int generation;
    private long cleanOffset;

    /** How many segments compaction has written. While it stays the same, only a delete takes a file away. */
    public int generation() {
        return generation;
    }

    /** Below it no key occurs twice and no aborted record is left. From it on, no record has been removed. */
    public long cleanOffset() {
        return cleanOffset;
    }

    /** The offset below which every tombstone and marker has had its time, or 0 if none is due. */
    public long horizon(LaneTime time, long retentionMillis) {
        long horizon = 0;
        for (CleanedRange stretch : expiring) {
            if (time.nowMillis() - time.agingSince(stretch.lastMillis()) < retentionMillis) {
                break;
            }
            horizon = stretch.toOffset();
        }
        return horizon;
    }

    /** A replica stamps its own passes, so no command knows that its clock was ahead. Returns whether anything changed. */
    public boolean setTimeBack(long millis) {
        if (expiring.stream().allMatch(stretch -> stretch.lastMillis() <= millis)) {
            return false;
        }
        expiring.replaceAll(stretch -> new CleanedRange(
                stretch.fromOffset(),
                stretch.toOffset(),
                Math.min(stretch.firstMillis(), millis),
                Math.min(stretch.lastMillis(), millis)));
        return true;
    }

    /** No tombstone or marker lies below it. */
    public long firstExpiringOffset() {
        return expiring.isEmpty() ? cleanOffset : expiring.get(0).fromOffset();
    }

    void advance(CompactionStep step, long nowMillis) {
        generation += step.replacement() == null ? 0 : 1;
        forgetBelow(Math.min(step.reachedOffset(), step.scope().horizon()));
        long cleaned = Math.min(step.reachedOffset(), step.scope().keysTo());
        if (cleaned > cleanOffset) {
            if (step.keptExpiring()) {
                expiring.add(new CleanedRange(cleanOffset, cleaned, nowMillis, nowMillis));
            }
            cleanOffset = cleaned;
        }
        if (expiring.size() > MAX_STRETCHES) {
            joinClosestStretches();
        }
    }

    /** For a repair, whose files must not share their names with those of a later pass. */
    void raiseGeneration(int atLeast) {
        generation = Math.max(generation, atLeast);
    }

    void forgetBelow(long offset) {
        expiring.removeIf(stretch -> stretch.toOffset() <= offset);
        if (!expiring.isEmpty() && expiring.get(0).fromOffset() < offset) {
            CleanedRange cut = expiring.get(0);
            expiring.set(0, new CleanedRange(offset, cut.toOffset(), cut.firstMillis(), cut.lastMillis()));
        }
    }

    /** The earlier one then waits as long as the later, so nothing ever goes early. */
    private void joinClosestStretches() {
        int closest = 0;
        for (int i = 1; i < expiring.size() - 1; i++) {
            closest = joinedAt(i).spanMillis() < joinedAt(closest).spanMillis() ? i : closest;
        }
        expiring.set(closest, joinedAt(closest));
        expiring.remove(closest + 1);
    }

    private CleanedRange joinedAt(int index) {
        CleanedRange earlier = expiring.get(index);
        CleanedRange later = expiring.get(index + 1);
        return new CleanedRange(earlier.fromOffset(), later.toOffset(), earlier.firstMillis(), later.lastMillis());
    }

    int encodedBytes() {
        return 2 * Integer.BYTES + Long.BYTES + expiring.size() * 4 * Long.BYTES;
    }

    void writeTo(ByteBuffer out) {
        out.putInt(generation).putLong(cleanOffset).putInt(expiring.size());
        expiring.forEach(stretch -> out.putLong(stretch.fromOffset())
                .putLong(stretch.toOffset())
                .putLong(stretch.firstMillis())
                .putLong(stretch.lastMillis()));
    }

    void readFrom(ByteBuffer in) {
        expiring.clear();
        generation = in.getInt();
        cleanOffset = in.getLong();
        for (int left = in.getInt(); left > 0; left--) {
            expiring.add(new CleanedRange(in.getLong(), in.getLong(), in.getLong(), in.getLong()));
        }
    }

    /** Offsets that hold tombstones or markers, and the times between which compaction first passed them. */
    private record CleanedRange(long fromOffset, long toOffset, long firstMillis, long lastMillis) {
        long spanMillis() {
            return lastMillis - firstMillis;
        }
    }
}
