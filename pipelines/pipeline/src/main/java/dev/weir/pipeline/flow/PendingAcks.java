package dev.weir.pipeline.flow;

import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;

/** Counts what still holds each message of a divided batch, for the batch's follower. */
final class PendingAcks {
    /** The holds of one part. */
    final class Share implements IntConsumer {
        private final SplitBatch.PartMapping descent;
        private final BitSet unsettled = new BitSet();

        private Share(int size, SplitBatch.PartMapping descent) {
            this.descent = descent;
            unsettled.set(0, size);
            for (int i = 0; i < size; i++) {
                for (int source : descent.sourcesOf(i)) {
                    holds[source]++;
                }
            }
        }

        @Override
        public void accept(int index) {
            if (unsettled.get(index)) {
                unsettled.clear(index);
                for (int source : descent.sourcesOf(index)) {
                    letGo(source);
                }
            }
        }

        void settleAll() {
            for (int i = unsettled.nextSetBit(0); i >= 0; i = unsettled.nextSetBit(i + 1)) {
                accept(i);
            }
        }
    }

    private final KeyedBatch whole;
    private final int[] holds;
    private final BitSet released = new BitSet();

    /** Each message starts with the hold of whoever divides the batch. */
    PendingAcks(KeyedBatch whole) {
        this.whole = whole;
        this.holds = new int[whole.messages().size()];
        Arrays.fill(holds, 1);
    }

    Share share(int size, SplitBatch.PartMapping descent) {
        return new Share(size, descent);
    }

    /** Its first hold is never released. */
    void keep(int index) {
        released.set(index);
    }

    void release(int index) {
        if (!released.get(index)) {
            released.set(index);
            letGo(index);
        }
    }

    private void letGo(int index) {
        if (--holds[index] == 0) {
            whole.messageSettled(index);
        }
    }
}
