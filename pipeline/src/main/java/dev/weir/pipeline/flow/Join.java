package dev.weir.pipeline.flow;

import dev.weir.pipeline.api.Message;
import java.util.BitSet;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Divides a parcel into parts. It settles once each part has, and each of its messages once every part with it has. */
public final class Join {
    /** How the messages of a part stand to those of the whole. */
    public interface Descent {
        /** The same refusal, with indices into the whole. */
        Refusal toWhole(Refusal refusal);

        /** The messages of the whole that this message of the part came from. */
        int[] sourcesOf(int index);
    }

    @SuppressWarnings("ArrayRecordComponent") // Private, and never compared.
    private record Selection(int[] positions) implements Descent {
        @Override
        public Refusal toWhole(Refusal refusal) {
            BitSet expanded = new BitSet();
            refusal.indices().stream().forEach(index -> expanded.set(positions[index]));
            return refusal.about(expanded);
        }

        @Override
        public int[] sourcesOf(int index) {
            return new int[] {positions[index]};
        }
    }

    private final Parcel whole;
    /** Null unless the whole has a follower. */
    private final @Nullable Tally tally;
    // Starts at 1, so that parts which settle at once cannot finish it before the last is handed out.
    private int open = 1;

    public Join(Parcel whole) {
        this.whole = whole;
        this.tally = whole.follower() == null ? null : new Tally(whole);
    }

    /** A part made of the whole's messages at these indices. */
    public Parcel part(BitSet selected) {
        int[] positions = selected.stream().toArray();
        return part(IntStream.of(positions).mapToObj(whole.messages()::get).toList(), new Selection(positions));
    }

    public Parcel part(List<Message> messages, Descent descent) {
        open++;
        Tally.Share share = tally == null ? null : tally.share(messages.size(), descent);
        Receipt receipt = new Receipt() {
            @Override
            public void settled() {
                if (share != null) {
                    share.settleAll();
                }
                closeOne();
            }

            @Override
            public void refused(Refusal refusal) {
                whole.receipt().refused(descent.toWhole(refusal));
            }
        };
        return new Parcel(whole.claim(), whole.key(), messages, whole.urgent(), receipt, share);
    }

    /** Keeps these messages from settling ahead of the whole, because any part may have them. */
    public void keep(Supplier<BitSet> indices) {
        if (tally != null) {
            indices.get().stream().forEach(tally::keep);
        }
    }

    /** Says, ahead of {@link #release()}, that no further part is expected to have this message. */
    public void release(int index) {
        if (tally != null) {
            tally.release(index);
        }
    }

    /** Call once, after the last part. */
    public void release() {
        for (int i = 0; tally != null && i < whole.messages().size(); i++) {
            tally.release(i);
        }
        closeOne();
    }

    private void closeOne() {
        if (--open == 0) {
            whole.receipt().settled();
        }
    }
}
