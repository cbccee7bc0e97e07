package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A batch on its way through the stages.
 *
 * @param key parcels with equal keys stay in order; null if this one is unordered
 * @param urgent something is held up until this is written, so it must not wait for a batch to fill
 * @param follower hears the index of a message that has settled ahead of the parcel, perhaps more than once
 */
public record Parcel(
        Claim claim,
        @Nullable Object key,
        List<Message> messages,
        boolean urgent,
        Receipt receipt,
        @Nullable IntConsumer follower) {

    public Parcel with(Receipt newReceipt) {
        return new Parcel(claim, key, messages, urgent, newReceipt, follower);
    }

    public Parcel with(Receipt newReceipt, @Nullable IntConsumer newFollower) {
        return new Parcel(claim, key, messages, urgent, newReceipt, newFollower);
    }

    public Parcel withKey(Object newKey) {
        return new Parcel(claim, newKey, messages, urgent, receipt, follower);
    }

    /** One for each of the old ones. */
    public Parcel withMessages(List<Message> newMessages) {
        return new Parcel(claim, key, newMessages, urgent, receipt, follower);
    }

    public void messageSettled(int index) {
        if (follower != null) {
            follower.accept(index);
        }
    }

    public BitSet allIndices() {
        BitSet all = new BitSet();
        all.set(0, messages.size());
        return all;
    }
}
