package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A batch on its way through the stages.
 *
 * @param key parcels with equal keys stay in order; null if this one is unordered
 * @param urgent something is held up until this is written, so it must not wait for a batch to fill
 */
public record Parcel(Claim claim, @Nullable Object key, List<Message> messages, boolean urgent, Receipt receipt) {
    public Parcel with(List<Message> newMessages, Receipt newReceipt) {
        return new Parcel(claim, key, newMessages, urgent, newReceipt);
    }

    public Parcel with(Receipt newReceipt) {
        return with(messages, newReceipt);
    }

    public List<Message> select(BitSet indices) {
        return indices.stream().mapToObj(messages::get).toList();
    }

    public BitSet allIndices() {
        BitSet all = new BitSet();
        all.set(0, messages.size());
        return all;
    }
}
