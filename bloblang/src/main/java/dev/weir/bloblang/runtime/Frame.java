package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.Draft;
import dev.weir.bloblang.value.Failure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.Limits;
import dev.weir.bloblang.value.Marker;
import dev.weir.bloblang.value.MemoryBudget;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of one run of a mapping, or of a named map within it. */
public final class Frame {
    private final Batch batch;
    private final @Nullable Frame caller;
    private final int depth;
    private final @Nullable Object[] slots;
    private int index;
    private long rangeElements;
    private boolean isMutation;
    private final int homeIndex;
    private MetadataDraft metadata;
    private @Nullable Object document = Marker.DOCUMENT;
    /** The frame whose document {@code root} starts from, if any. */
    private @Nullable Frame base;

    private @Nullable Draft root;
    /** In a mutation, the draft that {@code this} reads: the root, up to the moment that all of it is replaced. */
    private @Nullable Draft mutated;

    private @Nullable MemoryBudget budget;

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
        frame.isMutation = mutating;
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

    public MemoryBudget budget() {
        if (budget == null) {
            budget = MemoryBudget.current();
        }
        return budget;
    }

    public @Nullable Object resolve(@Nullable Object self) {
        return resolve(self, FieldPath.EMPTY);
    }

    public @Nullable Object resolve(@Nullable Object self, FieldPath path) {
        if (self != Marker.DOCUMENT) {
            return path.get(self);
        } else if (caller != null) {
            return caller.resolve(self, path);
        } else if (mutated != null) {
            return mutated.get(path);
        } else if (document == Marker.DOCUMENT) {
            document = batch.structured(homeIndex);
        }
        return path.get(document);
    }

    /** The frame of the mutation, if the message at the current index is the one that it is changing. */
    private @Nullable Frame mutation() {
        Frame top = this;
        while (top.caller != null) {
            top = top.caller;
        }
        return top.isMutation && index == top.homeIndex ? top : null;
    }

    /** Like the two methods after it, this reads the message at the current index, with a mutation's changes so far. */
    public Map<String, Object> messageMetadata() {
        return mutation() == null ? batch.metadata(index) : metadata.current();
    }

    public @Nullable Object messageField(FieldPath path) {
        Frame mutation = mutation();
        return mutation == null ? path.get(batch.structured(index)) : mutation.resolve(Marker.DOCUMENT, path);
    }

    public byte[] messageBytes() {
        Frame mutation = mutation();
        return mutation == null || mutation.mutated == null
                ? batch.bytes(index)
                : budget().charged(JsonWriter.compact(mutation.mutated.snapshot()));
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
        if (path.length() == 0) {
            root = new Draft(value);
            return;
        } else if (root == null) {
            Object initial = initialRoot();
            root = new Draft(initial);
            mutated = isMutation && (initial instanceof Map || initial instanceof List) ? root : null;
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
            if (notJson.isTooLarge()) {
                throw notJson;
            }
            // As in Benthos, a mutation of raw content builds a new document.
            return Marker.NOTHING;
        }
    }
}
