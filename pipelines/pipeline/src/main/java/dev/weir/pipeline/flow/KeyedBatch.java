package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A batch on its way through the stages.
 *
 * @param key batches with equal keys stay in order; null if this one is unordered
 * @param urgent something is held up until this is written, so it must not wait for a batch to fill
 * @param follower hears the index of a message that has settled ahead of the batch, perhaps more than once
 */
public record KeyedBatch(
        SourceRecords sources,
        @Nullable Object key,
        List<Message> messages,
        boolean urgent,
        AckHandler acks,
        @Nullable IntConsumer follower) {

    public KeyedBatch with(AckHandler newAcks) {
        return new KeyedBatch(sources, key, messages, urgent, newAcks, follower);
    }

    public KeyedBatch with(AckHandler newAcks, @Nullable IntConsumer newFollower) {
        return new KeyedBatch(sources, key, messages, urgent, newAcks, newFollower);
    }

    public KeyedBatch withKey(Object newKey) {
        return new KeyedBatch(sources, newKey, messages, urgent, acks, follower);
    }

    /** One for each of the old ones. */
    public KeyedBatch withMessages(List<Message> newMessages) {
        return new KeyedBatch(sources, key, newMessages, urgent, acks, follower);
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
