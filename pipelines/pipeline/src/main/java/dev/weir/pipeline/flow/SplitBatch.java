package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides a batch into parts. It settles once each part has, and each of its messages once every part with it has. */
public final class SplitBatch {
    /** How the messages of a part stand to those of the whole. */
    public interface PartMapping {
        /** The same refusal, with indices into the whole. */
        Nack toWhole(Nack nack);

        /** The messages of the whole that this message of the part came from. */
        int[] sourcesOf(int index);
    }

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Selection(int[] positions) implements PartMapping {
        @Override
        public Nack toWhole(Nack nack) {
            BitSet expanded = new BitSet();
            nack.indices().stream().forEach(index -> expanded.set(positions[index]));
            return nack.about(expanded);
        }

        @Override
        public int[] sourcesOf(int index) {
            return new int[] {positions[index]};
        }
    }

    private final KeyedBatch whole;
    /** Null unless the whole has a follower. */
    private final @Nullable PendingAcks pendingAcks;
    // Starts at 1, so that parts which settle at once cannot finish it before the last is handed out.
    private int open = 1;

    public SplitBatch(KeyedBatch whole) {
        this.whole = whole;
        this.pendingAcks = whole.follower() == null ? null : new PendingAcks(whole);
    }

    /** A part made of the whole's messages at these indices. */
    public KeyedBatch part(BitSet selected) {
        int[] positions = selected.stream().toArray();
        return part(IntStream.of(positions).mapToObj(whole.messages()::get).toList(), new Selection(positions));
    }

    public KeyedBatch part(List<Message> messages, PartMapping mapping) {
        open++;
        PendingAcks.Share share = pendingAcks == null ? null : pendingAcks.share(messages.size(), mapping);
        AckHandler acks = new AckHandler() {
            @Override
            public void settled() {
                if (share != null) {
                    share.settleAll();
                }
                closeOne();
            }

            @Override
            public void refused(Nack nack) {
                whole.acks().refused(mapping.toWhole(nack));
            }
        };
        return new KeyedBatch(whole.sources(), whole.key(), messages, whole.urgent(), acks, share);
    }

    /** Keeps these messages from settling ahead of the whole, because any part may have them. */
    public void keep(Supplier<BitSet> indices) {
        if (pendingAcks != null) {
            indices.get().stream().forEach(pendingAcks::keep);
        }
    }

    /** Says, ahead of {@link #release()}, that no further part is expected to have this message. */
    public void release(int index) {
        if (pendingAcks != null) {
            pendingAcks.release(index);
        }
    }

    /** Call once, after the last part. */
    public void release() {
        for (int i = 0; pendingAcks != null && i < whole.messages().size(); i++) {
            pendingAcks.release(i);
        }
        closeOne();
    }

    private void closeOne() {
        if (--open == 0) {
            whole.acks().settled();
        }
    }
}
