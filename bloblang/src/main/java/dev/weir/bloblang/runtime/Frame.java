package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Draft;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Marker;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The state of one run of a mapping, or of a named map within it. */
public final class Frame {
    private final Batch batch;
    private final @Nullable Frame caller;
    private final int depth;
    private final @Nullable Object[] slots;
    private int index;
    private long rangeElements;
    private final int homeIndex;
    private MetadataDraft metadata;
    private @Nullable Object document = Marker.DOCUMENT;
    /** The frame whose document {@code root} starts from, if any. */
    private @Nullable Frame base;

    private @Nullable Draft root;

    private Frame(Batch batch, int index, int slotCount, MetadataDraft metadata, @Nullable Frame caller) {
        this.batch = batch;
        this.index = index;
        this.homeIndex = index;
        this.metadata = metadata;
        this.caller = caller;
        this.depth = caller == null ? 0 : caller.depth + 1;
        this.slots = new Object[slotCount];
        Arrays.fill(slots, Marker.NOTHING);
    }

    public static Frame of(Batch batch, int index, int slotCount, boolean mutating) {
        Frame frame = new Frame(batch, index, slotCount, new MetadataDraft(batch, index), null);
        frame.base = mutating ? frame : null;
        return frame;
    }

    /** Makes assignments start from the message of another frame. */
    public Frame writingTo(Frame target) {
        base = target;
        metadata = target.metadata;
        return this;
    }

    /** For a named map, which has its own variables and root. */
    Frame enter(int slotCount) {
        if (depth == Limits.MAX_DEPTH) {
            throw Failure.fatal("maps are applied more than " + Limits.MAX_DEPTH + " deep; is the recursion endless?");
        }
        return new Frame(batch, index, slotCount, metadata, this);
    }

    /** Ranges inside ranges multiply, so they are bounded together. */
    public void countRange(long elements) {
        if (caller == null) {
            rangeElements += elements;
            Limits.checkElements(rangeElements);
        } else {
            caller.countRange(elements);
        }
    }

    public Batch batch() {
        return batch;
    }

    /** The message that functions such as {@code content()} read. */
    public int index() {
        return index;
    }

    public @Nullable Object evalFrom(int otherIndex, Expr expr, @Nullable Object self) {
        int previous = index;
        index = otherIndex;
        try {
            return expr.eval(this, self);
        } finally {
            index = previous;
        }
    }

    public MetadataDraft metadata() {
        return metadata;
    }

    public @Nullable Object resolve(@Nullable Object self) {
        if (self != Marker.DOCUMENT) {
            return self;
        } else if (document == Marker.DOCUMENT) {
            document = caller == null ? batch.structured(homeIndex) : caller.resolve(self);
        }
        return document;
    }

    public @Nullable Object load(int slot) {
        return slots[slot];
    }

    public void store(int slot, @Nullable Object value) {
        slots[slot] = value;
    }

    public @Nullable Object readRoot() {
        return root == null ? initialRoot() : root.snapshot();
    }

    void assignRoot(FieldPath path, @Nullable Object value) {
        if (root == null) {
            root = new Draft(path.length() == 0 ? null : initialRoot());
        }
        root.set(path, value);
    }

    @Nullable
    Object result() {
        return root == null ? Marker.NOTHING : root.snapshot();
    }

    private @Nullable Object initialRoot() {
        try {
            return base == null ? Marker.NOTHING : base.resolve(Marker.DOCUMENT);
        } catch (Failure notJson) {
            // As in Benthos, a mutation of raw content builds a new document.
            return Marker.NOTHING;
        }
    }
}
