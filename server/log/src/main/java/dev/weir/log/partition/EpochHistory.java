package dev.weir.log.partition;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** The first offset of each leader epoch in which a partition was written to. */
final class EpochHistory {
    private final List<Start> starts = new ArrayList<>(1);

    void appended(int epoch, long offset) {
        if (starts.isEmpty() || starts.get(starts.size() - 1).epoch() < epoch) {
            starts.add(new Start(epoch, offset));
        }
    }

    /** Forgets the epochs that lie wholly below the new start. */
    void advanceStart(long startOffset) {
        while (starts.size() > 1 && starts.get(1).offset() <= startOffset) {
            starts.remove(0);
        }
        if (!starts.isEmpty() && starts.get(0).offset() < startOffset) {
            starts.set(0, new Start(starts.get(0).epoch(), startOffset));
        }
    }

    /** Forgets the epochs that lie wholly past a new end. */
    void cutAt(long endOffset) {
        starts.removeIf(start -> start.offset() >= endOffset);
    }

    /** The epoch of the record at an offset that the log holds. */
    int epochAt(long offset) {
        int epoch = -1;
        for (Start start : starts) {
            epoch = start.offset() <= offset ? start.epoch() : epoch;
        }
        return epoch;
    }

    /** An epoch older than the log ends where the next known one starts: any lower answer would look like loss. */
    EpochEnd endOf(int asked, int currentEpoch, long endOffset) {
        if (asked < 0 || asked > currentEpoch) {
            return EpochEnd.UNKNOWN;
        }
        if (asked == currentEpoch) {
            return new EpochEnd(asked, endOffset);
        }
        int known = asked;
        for (Start start : starts) {
            if (start.epoch() > asked) {
                return new EpochEnd(known, start.offset());
            }
            known = start.epoch();
        }
        return new EpochEnd(known, endOffset);
    }

    int encodedBytes() {
        return Integer.BYTES + starts.size() * (Integer.BYTES + Long.BYTES);
    }

    void writeTo(ByteBuffer out) {
        out.putInt(starts.size());
        starts.forEach(start -> out.putInt(start.epoch()).putLong(start.offset()));
    }

    void readFrom(ByteBuffer in) {
        starts.clear();
        for (int left = in.getInt(); left > 0; left--) {
            starts.add(new Start(in.getInt(), in.getLong()));
        }
    }

    private record Start(int epoch, long offset) {}
}
