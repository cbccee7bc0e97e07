package dev.weir.console.history;

import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A ring of samples with several lines. One that has only ever been 0 or unknown, as most are, stores no numbers. */
final class PlotSeries {
    private final int slots;
    private final int lines;
    private final BitSet present;
    private final BitSet known;
    private float @Nullable [] values;
    private int samplesSinceActivity;

    PlotSeries(int slots, int lines) {
        this.slots = slots;
        this.lines = lines;
        present = new BitSet(slots);
        known = new BitSet(slots * lines);
    }

    boolean storesNumbers() {
        return values != null;
    }

    boolean isEmpty() {
        return present.isEmpty();
    }

    /** Makes way for the next sample. */
    void clear(int slot) {
        present.clear(slot);
        known.clear(slot * lines, (slot + 1) * lines);
        if (values != null && ++samplesSinceActivity >= slots) {
            values = null;
        }
    }

    /** NaN is unknown, and so is a number for which there is no room. */
    void set(int slot, double[] sample, boolean mayGrow) {
        present.set(slot);
        if (Arrays.stream(sample).anyMatch(value -> value > 0)) {
            samplesSinceActivity = 0;
            if (values == null && mayGrow) {
                values = new float[slots * lines];
            }
        }
        for (int line = 0; line < lines; line++) {
            known.set(slot * lines + line, sample[line] == 0 || (values != null && sample[line] > 0));
            if (values != null) {
                values[slot * lines + line] = (float) sample[line];
            }
        }
    }

    boolean has(int slot) {
        return present.get(slot);
    }

    double get(int slot, int line) {
        int at = slot * lines + line;
        return !known.get(at) ? Double.NaN : values == null ? 0 : values[at];
    }
}
