package dev.weir.bloblang.runtime;

import dev.weir.bloblang.value.DocumentDraft;
import dev.weir.bloblang.value.EvaluationFailure;
import dev.weir.bloblang.value.FieldPath;
import dev.weir.bloblang.value.JsonWriter;
import dev.weir.bloblang.value.MappingLimits;
import dev.weir.bloblang.value.MemoryBudget;
import dev.weir.bloblang.value.SpecialValue;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The state of one run of a mapping, or of a named map within it. */
public final class EvaluationFrame {
    private final MessageBatch batch;
    private final @Nullable EvaluationFrame caller;
    private final int depth;
    private final @Nullable Object[] slots;
    private int index;
    private long rangeElements;
    private boolean isMutation;
    private final int homeIndex;
    private MetadataDraft metadata;
    private @Nullable Object document = SpecialValue.DOCUMENT;
    /** The frame whose document {@code root} starts from, if any. */
    private @Nullable EvaluationFrame base;

    private @Nullable DocumentDraft root;
    /** In a mutation, the draft that {@code this} reads: the root, up to the moment that all of it is replaced. */
    private @Nullable DocumentDraft mutated;

    private @Nullable MemoryBudget budget;

    private EvaluationFrame(
            MessageBatch batch, int index, int slotCount, MetadataDraft metadata, @Nullable EvaluationFrame caller) {
        this.batch = batch;
        this.index = index;
        this.homeIndex = index;
        this.metadata = metadata;
        this.caller = caller;
        this.depth = caller == null ? 0 : caller.depth + 1;
        this.slots = new Object[slotCount];
        Arrays.fill(slots, SpecialValue.NOTHING);
    }

    public static EvaluationFrame of(MessageBatch batch, int index, int slotCount, boolean mutating) {
        EvaluationFrame frame = new EvaluationFrame(batch, index, slotCount, new MetadataDraft(batch, index), null);
        frame.base = mutating ? frame : null;
        frame.isMutation = mutating;
        return frame;
    }

    /** Makes assignments start from the message of another frame. */
    public EvaluationFrame writingTo(EvaluationFrame target) {
        base = target;
        metadata = target.metadata;
        return this;
    }

    /** For a named map, which has its own variables and root. */
    EvaluationFrame enter(int slotCount) {
        if (depth == MappingLimits.MAX_DEPTH) {
            throw EvaluationFailure.fatal(
                    "maps are applied more than " + MappingLimits.MAX_DEPTH + " deep; is the recursion endless?");
        }
        return new EvaluationFrame(batch, index, slotCount, metadata, this);
    }

    /** Ranges inside ranges multiply, so they are bounded together. */
    public void countRange(long elements) {
        if (caller == null) {
            rangeElements += elements;
            MappingLimits.checkElements(rangeElements);
        } else {
            caller.countRange(elements);
        }
    }

    public MessageBatch batch() {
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
        if (self != SpecialValue.DOCUMENT) {
            return path.get(self);
        } else if (caller != null) {
            return caller.resolve(self, path);
        } else if (mutated != null) {
            return mutated.get(path);
        } else if (document == SpecialValue.DOCUMENT) {
            document = batch.structured(homeIndex);
        }
        return path.get(document);
    }

    /** The frame of the mutation, if the message at the current index is the one that it is changing. */
    private @Nullable EvaluationFrame mutation() {
        EvaluationFrame top = this;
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
        EvaluationFrame mutation = mutation();
        return mutation == null ? path.get(batch.structured(index)) : mutation.resolve(SpecialValue.DOCUMENT, path);
    }

    public byte[] messageBytes() {
        EvaluationFrame mutation = mutation();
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
            root = new DocumentDraft(value);
            return;
        } else if (root == null) {
            Object initial = initialRoot();
            root = new DocumentDraft(initial);
            mutated = isMutation && (initial instanceof Map || initial instanceof List) ? root : null;
        }
        root.set(path, value);
    }

    @Nullable
    Object result() {
        return root == null ? SpecialValue.NOTHING : root.snapshot();
    }

    private @Nullable Object initialRoot() {
        try {
            return base == null ? SpecialValue.NOTHING : base.resolve(SpecialValue.DOCUMENT);
        } catch (EvaluationFailure notJson) {
            if (notJson.isTooLarge()) {
                throw notJson;
            }
            // As in Benthos, a mutation of raw content builds a new document.
            return SpecialValue.NOTHING;
        }
    }
}
