package dev.weir.pipeline.stages;

import dev.weir.bloblang.Interpolation;
import dev.weir.pipeline.api.Message;
import dev.weir.pipeline.flow.KeyedBatch;
import dev.weir.pipeline.flow.SplitBatch;
import dev.weir.pipeline.flow.Stage;
import dev.weir.pipeline.flow.ThrottledLog;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives each message the key that {@code pipeline.partitioning} computes, splitting batches by it. */
public final class Repartitioner implements Stage {
    /** Messages whose key cannot be computed stay in order among themselves. */
    private static final Object UNKNOWN = new Object();

    private final Interpolation partitioning;
    private final ThrottledLog failureLog;
    private final Stage next;

    public Repartitioner(Interpolation partitioning, ThrottledLog failureLog, Stage next) {
        this.partitioning = partitioning;
        this.failureLog = failureLog;
        this.next = next;
    }

    @Override
    public void accept(KeyedBatch keyed) {
        List<Message> messages = keyed.messages();
        if (messages.size() == 1) {
            Object key = keyOf(messages, 0);
            keyed.sources().orderedBy(key);
            next.accept(keyed.withKey(key));
            return;
        }
        Map<Object, BitSet> byKey = new LinkedHashMap<>();
        for (int i = 0; i < messages.size(); i++) {
            byKey.computeIfAbsent(keyOf(messages, i), unused -> new BitSet()).set(i);
        }
        byKey.keySet().forEach(keyed.sources()::orderedBy);
        SplitBatch join = new SplitBatch(keyed);
        byKey.forEach((key, indices) -> next.accept(join.part(indices).withKey(key)));
        join.release();
    }

    private Object keyOf(List<Message> batch, int index) {
        try {
            // Bytes, because decoding would make distinct binary keys equal.
            return ByteBuffer.wrap(partitioning.bytes(batch, index));
        } catch (RuntimeException e) {
            failureLog.add("pipeline.partitioning failed; such messages share one key", e);
            return UNKNOWN;
        }
    }
}
