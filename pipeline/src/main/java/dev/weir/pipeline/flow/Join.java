package dev.weir.pipeline.flow;

import java.util.BitSet;
import java.util.function.UnaryOperator;

/** Settles a parcel once each of the parts that it was divided into has settled. */
public final class Join {
    private final Receipt whole;
    // Starts at 1, so that parts which settle at once cannot finish it before the last is handed out.
    private int open = 1;

    public Join(Receipt whole) {
        this.whole = whole;
    }

    /** {@code toWhole} turns indices into the part into indices into the whole */
    public Receipt part(UnaryOperator<BitSet> toWhole) {
        open++;
        return new Receipt() {
            @Override
            public void settled() {
                release();
            }

            @Override
            public void refused(Refusal refusal) {
                whole.refused(refusal.about(toWhole.apply(refusal.indices())));
            }
        };
    }

    /** A part made of the whole's messages at these indices. */
    public Receipt part(BitSet selected) {
        return part(indices -> expand(indices, selected));
    }

    /** Call once, after the last {@link #part}. */
    public void release() {
        if (--open == 0) {
            whole.settled();
        }
    }

    /** Turns indices into a selection into indices into what it was selected from. */
    public static BitSet expand(BitSet indices, BitSet selected) {
        int[] positions = selected.stream().toArray();
        BitSet expanded = new BitSet();
        indices.stream().forEach(index -> expanded.set(positions[index]));
        return expanded;
    }
}
